"""The allow-list, and where tokens go."""

import json
import os
from pathlib import Path

import pytest

from scanner.config.model import ReleasesConfig
from scanner.lookups.credentials import registry_tokens
from scanner.lookups.hosts import Hosts, LookupFailed, locate
from tests.harness import write_tree
from tests.lookups.running import releases, tokens_seen, use
from tests.registry_server import DISCOVERY, registry

MODULES = {"acme/vpc/aws": ["1.0.0"]}
CONFIG = ReleasesConfig(
    hosts=("Git.Test", "ports.test:*", "one.test:8443", "*.glob.test"),
    mirrors={"mirrored.test": "http://mirror.test/base/"},
)


@pytest.mark.parametrize(
    ("url", "asked"),
    [
        ("https://GIT.test.:443/a", "https://git.test/a"),
        ("https://user:word@git.test/a", "https://git.test/a"),
        ("https://ports.test:1/a", "https://ports.test:1/a"),
        ("https://one.test:8443/a", "https://one.test:8443/a"),
        ("https://a.b.glob.test/a", "https://a.b.glob.test/a"),
        ("https://Mirrored.test./a?b", "http://mirror.test/base/a?b"),
        ("https://mirrored.test/%2e%2e/a", None),
        ("https://one.test/a", None),
        ("https://git.test:8443/a", None),
        ("http://git.test/a", None),
        ("http://git.test:443/a", None),
        ("https://git.test@other.test/a", None),
        ("https://other.test\\@git.test/a", None),
        ("https://git.test.other.test/a", None),
        ("https://notgit.test/a", None),
        ("https://glob.test/a", None),
        ("https://a.glob.test:8443/a", None),
        ("https://other.test%2f.glob.test/a", None),
        ("https://other.test#.glob.test/a", None),
        ("file:///a", None),
    ],
)
def test_route(url, asked):
    hosts = Hosts(CONFIG, "https://github.test")
    if asked:
        assert hosts.route(locate(url)) == asked
    else:
        with pytest.raises(LookupFailed):
            hosts.route(locate(url))


@pytest.mark.parametrize("link", ["/v1/", "v1/", "/base/v1/", "http://mirror.test/base/v1/"])
def test_a_mirror_links_for_itself_or_for_its_host(link):
    hosts = Hosts(CONFIG, "https://github.test")
    assert hosts.follow(locate("https://mirrored.test/a"), link).url == "https://mirrored.test/v1/"


def naming(url):
    return {DISCOVERY: (200, {}, json.dumps({"modules.v1": f"{url}/v1/modules/"}).encode())}


def test_a_host_outside_the_list_gets_no_request():
    with registry(MODULES) as outside, registry(answers=naming(outside.url)) as linking:
        moved = {DISCOVERY: (301, {"Location": outside.url + DISCOVERY}, b"")}
        use(
            "acme/vpc/aws",
            "linking.test/acme/vpc/aws",
            f"{outside.host}/acme/vpc/aws",
            f"git::{outside.url}/acme/vpc.git",
            f"s3::{outside.url}/bucket/vpc-1.0.0.zip",
        )
        with registry(answers=moved) as server:
            done = releases(server, hosts=["127.0.0.1"], mirrors={"linking.test": linking.url})
    assert not outside.seen
    assert done.passed_over == [outside.host]
    assert list(done.found) == ["opentofu", "terraform"]
    assert f'hosts = ["127.0.0.1", "{outside.host}"]' in done.err
    assert "2 looked up, 5 passed over" in done.out


def test_no_token_goes_to_the_wrong_host():
    env = {"TF_TOKEN_my__reg_test": "mine", "TF_TOKEN_LINKING_TEST": "linked", "GH_TOKEN": "hub"}
    with (
        registry(MODULES) as public,
        registry(MODULES, token="mine") as private,
        registry(MODULES) as other,
        registry(answers=naming(other.url)) as linking,
    ):
        path = "/v1/modules/acme/vpc/aws/versions"
        private.answers["/v1/modules/acme/old/aws/versions"] = (
            302,
            {"Location": other.url + path},
            b"",
        )
        use(
            "acme/vpc/aws",
            "linking.test/acme/vpc/aws",
            *(f"my-reg.test/acme/{name}/aws" for name in ("vpc", "old")),
        )
        mirrors = {"my-reg.test": private.url, "linking.test": linking.url}
        done = releases(public, env=env, hosts=[other.host], mirrors=mirrors)
    assert "6 looked up." in done.out
    assert tokens_seen(private) == {"Bearer mine"}
    assert tokens_seen(linking) == {"Bearer linked"}
    assert tokens_seen(public) == {None}
    assert tokens_seen(other) == {"Bearer linked", None}  # Named by one, and a redirect of another.


def test_tokens_come_from_where_terraform_takes_them(monkeypatch):
    stored = {"credentials": {"B.test": {"token": "login"}, "c-d.test": {"token": "old"}}}
    files = {
        ".terraformrc": 'credentials "a.test" {\n  token = "rc"\n}\n',
        ".terraform.d/credentials.tfrc.json": json.dumps(stored),
        ".terraform.d/broken.tfrc": 'credentials "e.test" { token = "secret',
        "chosen": 'credentials "f.test:8443" { token = "chosen" }',
    }
    home = write_tree(os.environ["HOME"], files)
    monkeypatch.setenv("TF_TOKEN_c-d_test", "variable")
    warnings = []
    expected = {"a.test": "rc", "b.test": "login", "c-d.test": "variable"}
    assert registry_tokens(warnings.append) == expected
    [warning] = warnings
    assert "broken.tfrc has a syntax error at line 1" in warning

    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(Path(home, "chosen")))
    assert registry_tokens(warnings.append) == {"f.test:8443": "chosen", "c-d.test": "variable"}


def test_tokens_come_from_where_opentofu_takes_them(monkeypatch):
    stored = {"credentials": {"c.test": {"token": "login"}, "both.test": {"token": "tofu"}}}
    files = {
        ".tofurc": 'credentials "a.test" { token = "rc" }',
        "xdg/opentofu/tofurc": 'credentials "b.test" { token = "xdg" }',
        "xdg/opentofu/credentials.tfrc.json": json.dumps(stored),
        ".terraformrc": 'credentials "both.test" { token = "terraform" }',
    }
    monkeypatch.setenv("XDG_CONFIG_HOME", str(write_tree(os.environ["HOME"], files) / "xdg"))
    expected = {"a.test": "rc", "b.test": "xdg", "c.test": "login", "both.test": "terraform"}
    assert registry_tokens(pytest.fail) == expected
