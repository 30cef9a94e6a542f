"""Terraform and tffacts choose the same version and directory for each form of source."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.git_server import serving
from tests.harness import commit, git, program
from tests.lookups.modules.running import (
    calls,
    configure,
    expand,
    expand_here,
    located,
    module,
    ok,
    package,
    released,
    tarred,
    use,
    zipped,
)
from tests.registry_server import cli_config, registry

VERSIONS = ["1.0.0", "1.2.0", "v1.10.0", "2.0.0", "2.1.0-rc1", "2.0.1", "nonsense"]
API = "/v1/modules/Acme/net/aws"


def publish_repo(path, inner):
    repo = released(path, "v1.0.0", "both")
    git(repo, "branch", "both", "v1.0.0")
    git(repo, "switch", "--quiet", "--create", "feature/x")
    middle = commit(repo, package("middle"))
    nested = calls(beside="../sub", far=inner) + module("")["main.tf"]
    commit(repo, package("v2") | {"modules/outer/main.tf": nested, "modules/outer/mark": "outer"})
    git(repo, "tag", "--annotate", "--message", "Release", "net/v2.0.0")
    git(repo, "switch", "--quiet", "main")
    return middle


def answers(repo, web):
    page = f'<html><head><meta name="terraform-get" content="{web}/a.zip"></head></html>'
    return {
        f"{API}/1.0.0/download": located(f"{repo}?ref=v1.0.0"),
        f"{API}/1.2.0/download": located(f"{repo}//modules?ref=both"),
        f"{API}/1.10.0/download": located("/a.zip"),
        f"{API}/2.0.0/download": located("./files/top.tgz//net-1"),
        f"{API}/2.0.0/files/top.tgz": ok(tarred(package("relative", "net-1/"))),
        f"{API}/2.0.1/download": located(f"{web}/blob?archive=zip&sig=s1gn3d"),
        f"{API}/2.1.0-rc1/download": located(f"{web}/a.tar.xz"),
        "/a.zip": ok(zipped(package("zip"))),
        "/blob?sig=s1gn3d": ok(zipped(package("signed"))),
        "/top-1.2.0.tar.gz": ok(tarred(package("top", "./net-1.2.0/"))),
        "/a.tar.xz": ok(tarred(package("xz"), "xz")),
        "/a.tar.bz2": ok(tarred(package("bz2"), "bz2")),
        "/link.tgz": ok(tarred({"main.tf": module("")["main.tf"]}, links={"mark": "main.tf"})),
        "/meta/?terraform-get=1": ok(page.encode()),
        "/header?terraform-get=1": located(f"{web}/a.zip//modules"),
        "/moved.zip": (302, {"Location": "/a.zip"}, b""),
    }


def sources(repo, web, net, middle, digest):
    return {
        "default_branch": repo,
        "tag": f"{repo}?ref=v1.0.0",
        "annotated": f"{repo}//modules/sub?ref=net/v2.0.0",
        "full_name": f"{repo}?ref=refs/tags/v1.0.0",
        "branch": f"{repo}?ref=feature/x",
        "tracking": f"{repo}?ref=origin/both",
        "tag_first": f"{repo}?ref=both",
        "branch_first": f"{repo}?ref=both&depth=1",
        "commit": f"{repo}?ref={middle}",
        "short_commit": f"{repo}?ref={middle[:8]}",
        "nested": f"{repo}//modules/outer?ref=net/v2.0.0",
        "github": "github.com/Acme/net?ref=v1.0.0",
        "github_path": "github.com/Acme/net/modules/sub?ref=v1.0.0",
        "scp": "git@github.com:Acme/net.git//modules/./sub?ref=both",
        "ssh": "git::ssh://git@github.com/Acme/net.git",
        "latest": net,
        "exact": (f"{net}//modules/sub", "1.0.0"),
        "two_numbers": (f"{net}//sub", "1.2"),
        "minor": (net, "~> 1.2"),
        "no_ceiling": (net, "~> 1"),
        "excluded": (net, ">= 2.0.0, != 2.0.1"),
        "prerelease": (net, "2.1.0-rc1"),
        "zip": f"{web}/a.zip//modules/sub",
        "checked": f"{web}/a.zip?checksum=sha256:{digest}",
        "typed": f"{web}/blob?archive=zip&sig=s1gn3d",
        "glob": f"{web}/top-1.2.0.tar.gz//*/modules/[st]ub",
        "top": f"{web}/top-1.2.0.tar.gz//*",
        "bz2": f"{web}/a.tar.bz2",
        "link": f"{web}/link.tgz",
        "meta": f"{web}/meta/",
        "header": f"{web}/header//sub",
        "moved": f"{web}/moved.zip",
    }


def terraform_get(root, index, hub):
    Path("cli.tfrc").write_text(cli_config(index))
    spellings = ("https://github.com/", "ssh://git@github.com/", "git@github.com:")
    rewrites = "".join(f"  insteadOf = {each}\n" for each in spellings)
    Path("gitconfig").write_text(f'[url "{hub.url}/"]\n{rewrites}')
    env = {"TF_CLI_CONFIG_FILE": "cli.tfrc", "GIT_CONFIG_GLOBAL": "gitconfig"}
    env = os.environ | {name: os.path.abspath(path) for name, path in env.items()}
    command = [program("terraform"), "get", "-no-color"]
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    records = json.loads((root / ".terraform/modules/modules.json").read_text())["Modules"]
    return {record["Key"]: record for record in records if record["Key"]}


def test_every_form_of_source(tmp_path):
    with serving(tmp_path / "git") as hub, registry({"Acme/net/aws": VERSIONS}) as index:
        repo, net = f"git::{hub.url}/Acme/net.git", f"{index.host}/Acme/net/aws"
        middle = publish_repo(tmp_path / "git/Acme/net.git", inner=(net, "~> 1.0.0"))
        index.answers = answers(repo, index.url)
        digest = hashlib.sha256(index.answers["/a.zip"][2]).hexdigest()
        root = use(**sources(repo, index.url, net, middle, digest))
        configure(
            index.url, hosts=[hub.host], mirrors={index.host: index.url, "github.com": hub.url}
        )
        fetched = expand("--fetch")
        records = terraform_get(root, index, hub)
    assert (fetched.undecided, fetched.problems) == ({}, [])
    assert fetched.paths == {key: record["Dir"] for key, record in records.items()}
    assert fetched.marks == {k: (root / r["Dir"] / "mark").read_text() for k, r in records.items()}
    chosen = {key: record["Version"] for key, record in records.items() if "Version" in record}
    assert len(chosen) == 8 and chosen.items() <= fetched.versions.items()
    tip = git(tmp_path / "git/Acme/net.git", "rev-parse", "main")
    shown = [fetched.versions[key] for key in ("default_branch", "annotated", "short_commit")]
    assert shown == [f"main at {tip[:12]}", "net/v2.0.0", middle]

    installed = expand_here(cache="empty")
    assert (installed.marks, installed.paths) == (fetched.marks, fetched.paths)
    assert chosen.items() <= installed.versions.items()
    shutil.rmtree(root / ".terraform")
    assert expand_here().text == fetched.text
