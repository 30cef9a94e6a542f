"""A module that can't or may not be had leaves its call undecided, and the rest goes on."""

import gzip
import json
import os
import shlex
import tarfile
import time
from pathlib import Path

import pytest

from scanner.lookups.hosts import LookupFailed
from scanner.lookups.modules import contents
from scanner.lookups.modules.archives import archive_files
from tests.git_server import serving
from tests.harness import checkout, commit, git, program, write_tree
from tests.lookups.modules.running import (
    MAIN,
    cached_bytes,
    calls,
    configure,
    expand,
    expand_here,
    located,
    module,
    ok,
    released,
    tarred,
    use,
    zipped,
)
from tests.registry_server import registry
from tests.servers import refusing, responding, scripted

GOOD = ok(zipped(module("good")))


def download(name):
    return f"/v1/modules/acme/{name}/aws/1.0.0/download"


def check(done, expected):
    assert done.undecided.keys() == expected.keys()
    assert {k: done.undecided[k] for k, v in expected.items() if v not in done.undecided[k]} == {}


def test_each_failure_has_its_reason(tmp_path):
    private = released(tmp_path / "private", "v1.0.0")
    released(tmp_path / "mirror/acme/net", "v1.0.0")
    with registry() as web, scripted(GOOD) as other, refusing() as closed:
        locations = {
            "elsewhere": f"{other.url}/a.zip",
            "other_repo": f"git::{other.url}/a.git",
            "on_disk": f"git::file://{private}",
            "forced": f"file::{private}",
            "local": "acme/net/aws",
            "nowhere": "",
        }
        for name, location in locations.items():
            listing = {"modules": [{"versions": [{"version": "1.0.0"}]}]}
            web.answers[f"/v1/modules/acme/{name}/aws/versions"] = ok(json.dumps(listing).encode())
            web.answers[download(name)] = located(location)
        web.answers |= {
            "/good.zip": GOOD,
            "/away.zip": (302, {"Location": f"{other.url}/a.zip"}, b""),
            "/up.zip": ok(zipped(module("up") | {"../escaped.tf": ""})),
            "/up.tgz": ok(tarred({"a/../../escaped.tf": ""})),
            "/cut.tgz": ok(tarred(module("cut"))[:-40]),
            "/empty.zip": ok(zipped({})),
            "/login.zip": ok(b"<html>Sign in"),
            "/loop?terraform-get=1": located(f"{web.url}/loop"),
            "/plain?terraform-get=1": ok(b"<![ Hello"),
        }
        denied = f'add "{other.host}" to releases.hosts'
        cases = {
            "host": (f"{other.url}/a.zip", denied),
            "redirect": (f"{web.url}/away.zip", denied),
            "elsewhere": ("acme/elsewhere/aws", denied),
            "other_repo": ("acme/other_repo/aws", denied),
            "on_disk": ("acme/on_disk/aws", "a location that is a path on one machine"),
            "forced": ("acme/forced/aws", "a location that is a path on one machine"),
            "local": ("acme/local/aws", "a location that is not a URL"),
            "nowhere": ("acme/nowhere/aws", "does not say where to download it"),
            "no_version": (("acme/local/aws", "> 1"), "no version in its registry matches"),
            "no_constraint": (("acme/local/aws", "^1"), "no valid version constraint"),
            "no_module": ("acme/absent/aws", "answered 404"),
            "file_repo": (f"git::file://{private}", "is a path on one machine"),
            "absolute": (str(private), "is a path on one machine"),
            "past_mirror": ("git::https://github.com/%2e%2e/private.git", "'..'"),
            "no_repo": ("github.com/acme/absent", "is not in the mirror"),
            "no_ref": ("github.com/acme/net?ref=v9", "no such tag, branch or commit"),
            "no_commit": (f"github.com/acme/net?ref={'a' * 40}", "no such tag"),
            "option": ("github.com/acme/net?ref=--upload-pack=x", "no such tag"),
            "no_directory": ("github.com/acme/net//absent", "does not exist"),
            "two_matches": ("github.com/acme/net//*", "has 3 paths that match"),
            "versioned": (("github.com/acme/net", "1.0.0"), "comes from no registry"),
            "up_zip": (f"{web.url}/up.zip", "'..'"),
            "up_tar": (f"{web.url}/up.tgz", "'..'"),
            "cut": (f"{web.url}/cut.tgz", "is damaged"),
            "empty": (f"{web.url}/empty.zip", "is empty"),
            "login": (f"{web.url}/login.zip", "sent a web page"),
            "checksum": (f"{web.url}/good.zip?checksum=md5:{'0' * 32}", "does not match"),
            "loop": (f"{web.url}/loop", "more than 10 pages"),
            "plain": (f"{web.url}/plain", "add ?archive=zip"),
            "closed": (f"http://{closed}/a.zip", "can't be reached"),
            "bare_path": ("modules/net", "with ./ or ../"),
            "oci": ("oci://reg.test/mods/net?tag=1.0.0", "Run terraform init"),
        }
        use(good=f"{web.url}/good.zip", **{name: case[0] for name, case in cases.items()})
        mirrors = {"github.com": (tmp_path / "mirror").as_uri()}
        configure(web.url, hosts=[web.host, closed], mirrors=mirrors)
        done = expand("--fetch")
    check(done, {name: case[1] for name, case in cases.items()})
    assert done.marks == {"good": "good"}
    assert [each.partition(":")[0] for each in done.problems] == [
        "module.no_directory",
        "module.versioned",
    ]
    assert not other.seen and not list(tmp_path.rglob("escaped.tf"))


def test_a_failing_host_or_repo_is_asked_once(tmp_path):
    with (
        responding(lambda *_: time.sleep(3)) as silent,
        serving(tmp_path) as hub,
        registry() as index,
    ):
        slow = {f"slow{n}": f"git::{silent.url}/acme/{n}.git" for n in range(20)}
        use(**slow, **{f"gone{n}": f"github.com/acme/gone?ref=v{n}" for n in range(3)})
        mirrors = {"github.com": hub.url}
        configure(index.url, hosts=[silent.host], mirrors=mirrors, timeout_seconds=2)
        done = expand_here(fetch=True)
    assert len(done.undecided) == 23 and "releases.timeout_seconds" in done.undecided["slow19"]
    assert len(hub.seen) == 1 and len(silent.seen) <= 8


def test_no_secret_is_kept_shown_or_passed_on(tmp_path):
    released(tmp_path / "git/acme/net.git", "v1.0.0")
    log, real = (shlex.quote(str(each)) for each in (tmp_path / "log", program("git")))
    write_tree("bin", {"git": f'#!/bin/sh\necho "$@" >> {log}\nexec {real} "$@"\n'})
    Path("bin/git").chmod(0o755)
    modules = dict.fromkeys(("acme/open/aws", "acme/tofu/aws", "acme/old/aws"), ("1.0.0",))
    with serving(tmp_path / "git") as hub, registry(modules, token="hunter1") as index:
        answer = {"location": "../package", "use_registry_credentials": True}
        index.answers = {
            download("open"): ok(b'{"location": "/a.zip?X-Amz-Signature=hunter2"}'),
            download("old"): located("/expired.zip?X-Amz-Signature=hunter3"),
            download("tofu"): ok(json.dumps(answer).encode()),
            "/a.zip?X-Amz-Signature=hunter2": GOOD,
            "/v1/modules/acme/tofu/aws/package": GOOD,
        }
        use(
            open="acme/open/aws",
            tofu="acme/tofu/aws",
            old="acme/old/aws",
            repo=f"git::http://ci:hunter4@{hub.host}/acme/net.git?ref=v1.0.0&sshkey=hunter5",
            gone=f"git::http://ci:hunter6@{hub.host}/acme/gone.git",
        )
        configure(index.url, hosts=[hub.host])
        env = {"PATH": f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"}
        done = expand("--fetch", env=env | {"TF_TOKEN_registry_terraform_io": "hunter1"})
    assert done.marks == {"open": "good", "tofu": "good", "repo": "v1.0.0"}
    check(done, {"old": "answered 404", "gone": "was not found"})
    assert "fetch" in Path("log").read_text()
    assert "hunter" not in done.text + Path("log").read_text() and b"hunter" not in cached_bytes()
    tokens = {each.path: each.headers["Authorization"] for each in index.seen + hub.seen}
    assert {token for path, token in tokens.items() if "/v1/" in path} == {"Bearer hunter1"}
    assert {token for path, token in tokens.items() if ".zip" in path or ".git" in path} == {None}


def test_what_lies_in_a_submodule_or_outside_the_package_is_unknown(tmp_path):
    write_tree(tmp_path, {"secret": "private"})
    reading = MAIN.replace("/mark", "/../vendor/mark")
    files = {"main.tf": calls(vendored="./vendor/net", up="../root"), "reads/main.tf": reading}
    repo = checkout(tmp_path / "mirror/acme/net", files | module("real", "real/"))
    write_tree(repo, {"inside/main.tf": MAIN, "outside/main.tf": MAIN})
    (repo / "inside/mark").symlink_to("../real/mark")
    (repo / "outside/mark").symlink_to(tmp_path / "secret")
    git(repo, "update-index", "--add", "--cacheinfo", f"160000,{commit(repo)},vendor")
    git(repo, "commit", "--quiet", "--message", "Add a submodule")
    names = ("reads", "inside", "outside")
    use(net="github.com/acme/net", **{name: f"github.com/acme/net//{name}" for name in names})
    configure((tmp_path / "mirror").as_uri())
    (repo / "vendor").mkdir()
    for done in (expand_here(fetch=True), expand_here(replace=[f"github.com/acme/net={repo}"])):
        assert done.marks == {"reads": None, "inside": "real", "outside": None}
        check(done, {"net.vendored": "is in a git submodule", "net.up": "is outside"})
        assert not done.problems


def _header(type, size):
    entry = tarfile.TarInfo("big")
    entry.type, entry.size = type, size
    return gzip.compress(entry.tobuf(tarfile.GNU_FORMAT))


MANY = {f"{n}.tf": "" for n in range(21)}
LARGE = dict.fromkeys("ab", "x" * 600_000)
BOMBS = {
    "zip of many": (zipped, MANY, "more than 20 files"),
    "tar of many": (tarred, MANY, "more than 20 files"),
    "directories": (zipped, {"a/" * 21 + "b": ""}, "more than 20 files"),
    "long path": (tarred, {"a" * 2000: ""}, "a path of more than"),
    "large zip": (zipped, LARGE, "more than 1 MiB"),
    "large tar": (tarred, LARGE, "more than 1 MiB"),
    "stated size": (lambda size: _header(tarfile.REGTYPE, size), 1 << 50, "more than 1 MiB"),
    "large header": (lambda size: _header(tarfile.XHDTYPE, size), 1 << 33, "damaged"),
}


@pytest.mark.parametrize(("pack", "content", "reason"), BOMBS.values(), ids=BOMBS)
def test_limits(monkeypatch, pack, content, reason):
    monkeypatch.setattr(contents, "MAX_PATHS", 20)
    monkeypatch.setattr(contents, "MAX_PACKAGE_BYTES", 1 << 20)
    with pytest.raises(LookupFailed, match=reason):
        list(contents.within_limits(archive_files(pack(content))))


@pytest.mark.parametrize("compression", ["zip", "gz", "xz", "bz2"])
def test_any_damaged_byte_gives_files_or_a_reason(compression):
    whole = zipped(module("a")) if compression == "zip" else tarred(module("a"), compression)
    refused = 0
    for at in range(len(whole)):
        try:
            list(archive_files(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]))
        except LookupFailed:
            refused += 1
    assert refused > len(whole) / 4
