"""Each command asks a private registry as Terraform does: its host, its spelling, its token."""

import json
import os
from pathlib import Path

import pytest

from tests.harness import checkout, tffacts, write_tree
from tests.lookups.modules.running import calls, configure, expand_here, located, module, ok, zipped
from tests.lookups.running import call, releases, tokens_seen, use
from tests.registry_server import DISCOVERY, registry

MODULES = {"Acme/Net/aws": ["1.0.0", "2.0.0"]}
CLOUD = 'terraform {\n  cloud {\n    hostname = "reg.test"\n  }\n}\n'
LOCAL = "localterraform.com/Acme/Net/aws"


def naming(url):
    services = {"modules.v1": f"{url}/v1/modules/", "providers.v1": f"{url}/v1/providers/"}
    return {DISCOVERY: ok(json.dumps(services).encode())}


@pytest.fixture
def api():
    """reg.test has its API on another host, which wants a token and minds letter case."""
    with (
        registry(MODULES, {"acme/dns": ["0.1.0"]}, token="hunter2") as api,
        registry(answers=naming("https://api.test")) as api.front,
    ):
        for version in MODULES["Acme/Net/aws"]:
            api.answers[f"/v1/modules/Acme/Net/aws/{version}/download"] = located(f"/{version}.zip")
            api.answers[f"/{version}.zip"] = ok(zipped(module(f"mark {version}")))
        api.mirrors = {"reg.test": api.front.url, "api.test": api.url}
        configure(api.front.url, mirrors=api.mirrors)
        write_tree(os.environ["HOME"], {".tofurc": 'credentials "reg.test" { token = "hunter2" }'})
        yield api


def run(*args, **options):
    return tffacts(*args, "--config", "config.toml", env={"TFFACTS_CACHE": "cache"}, **options)


def root(source, backend=CLOUD):
    return backend + calls(net=(source, "1.0.0"))


@pytest.mark.parametrize("source", ["reg.test/Acme/Net/aws", LOCAL])
def test_releases_fetch_and_impact(api, source):
    provider = f'dns = {{ source = "{source.partition("/")[0]}/Acme/dns" }}'
    required = f"terraform {{\n  required_providers {{\n    {provider}\n  }}\n}}\n"
    files = {"main.tf": CLOUD + calls(a="./a"), "a/main.tf": root(source, required)}
    checkout("root", files)
    tffacts("scan", "root")
    found = releases(api.front, mirrors=api.mirrors).found
    assert found[source.lower()]["versions"] == ["1.0.0", "2.0.0"]
    assert found[f"{source.partition('/')[0]}/acme/dns"]["versions"] == ["0.1.0"]
    assert expand_here(fetch=True).marks == expand_here().marks == {"a.net": "mark 1.0.0"}
    impact = ("impact", source, "root", "--fetch", "--to")
    assert "mark 2.0.0" in run(*impact, "2.0.0", "--format", "json").stdout
    assert "The nearest: 1.0.0, 2.0.0" in run(*impact, "3.0.0", code=2).stderr
    sent = {each.path: each.headers["Authorization"] for each in api.seen}
    assert sent["/1.0.0.zip"] is None


@pytest.mark.parametrize("source", ["reg.test/Acme/Net/aws", LOCAL])
def test_bump(api, source):
    checkout("root", {"main.tf": root(source)})
    bump = ("bump", source, "root", "--fetch", "--write", "--to")
    assert "The nearest: 1.0.0, 2.0.0" in run(*bump, "3.0.0", code=2).stderr
    run(*bump, "2.0.0")
    assert "2.0.0" in Path("root/main.tf").read_text()


def test_one_caller_in_the_wrong_case_does_not_fail_the_rest(api):
    use("reg.test/acme/net/aws", "reg.test/ACME/net/aws", "reg.test/Acme/Net/aws//modules/a")
    assert releases(api.front, mirrors=api.mirrors).found["reg.test/acme/net/aws"]["versions"]


def test_an_alias_is_asked_for_as_the_config_spells_it(api):
    use(call("reg.test/old/net/aws", address="reg.test/acme/net/aws"))
    alias = '[modules.aliases]\n"reg.test/old/net/aws" = "reg.test/Acme/Net/aws"\n'
    done = releases(api.front, mirrors=api.mirrors, more=alias)
    assert done.found["reg.test/acme/net/aws"]["versions"]


def test_the_token_stops_at_a_host_that_is_not_allowed_and_at_a_redirect(api):
    use("reg.test/Acme/Net/aws")
    write_tree("root", {"main.tf": root("reg.test/Acme/Net/aws")})
    with registry(MODULES) as other:
        api.front.answers = naming(other.url)
        assert releases(api.front, mirrors=api.mirrors).passed_over == [other.host]
        assert "not allowed" in expand_here(fetch=True).undecided["net"]
        assert not other.seen

        api.front.answers = naming(api.url)
        path = "/v1/modules/Acme/Net/aws/versions"
        api.answers[path] = 302, {"Location": other.url + path}, b""
        releases(api.front, mirrors=api.mirrors, hosts=[api.host, other.host])
    assert (tokens_seen(api), tokens_seen(other)) == ({"Bearer hunter2"}, {None})


def test_a_refusal_names_the_host_to_log_in_to(api):
    Path(os.environ["HOME"], ".tofurc").unlink()
    use("reg.test/Acme/Net/aws")
    assert "TF_TOKEN_reg_test" in releases(api.front, mirrors=api.mirrors).err


@pytest.mark.parametrize(
    ("block", "variable", "host"),
    [
        ("cloud {}", "", "app.terraform.io"),
        ("cloud {}", "tfe.test", "tfe.test"),
        ('backend "remote" {}', "tfe.test", "app.terraform.io"),
        ('backend "remote" { hostname = "TFE.test:8443" }', "", "tfe.test:8443"),
    ],
)
def test_the_host_of_a_backend_must_be_allowed_too(api, monkeypatch, block, variable, host):
    monkeypatch.setenv("TF_CLOUD_HOSTNAME", variable)
    write_tree("root", {"main.tf": root(LOCAL, f"terraform {{\n  {block}\n}}\n")})
    tffacts("scan", "root")
    assert releases(api.front).passed_over == [host]
    assert f"is on {host}, a host that is not allowed" in expand_here(fetch=True).undecided["net"]


def test_no_host_is_guessed(api):
    write_tree("root", {"main.tf": root(LOCAL, "")})
    assert "cloud or remote backend" in expand_here(fetch=True).undecided["net"]
    other = root(LOCAL, CLOUD.replace("reg.test", "api.test"))
    write_tree("two", {"a/main.tf": root(LOCAL), "b/main.tf": other})
    tffacts("scan", "two")
    error = releases(api.front, mirrors=api.mirrors).found[LOCAL.lower()]["error"]
    assert "api.test and reg.test" in error
    assert not api.seen


def test_a_replacement_or_a_mirror_of_localterraform_wins(api, monkeypatch):
    write_tree("root", {"main.tf": root(LOCAL)})
    write_tree("copy", module("copy"))
    for source in (LOCAL, "reg.test/acme/net/aws"):
        assert expand_here(replace=[f"{source}=copy"]).marks == {"net": "copy"}
    monkeypatch.setenv("TF_TOKEN_localterraform_com", "hunter2")
    configure(api.url, mirrors={"localterraform.com": api.url})
    assert expand_here(fetch=True).marks == {"net": "mark 1.0.0"}
