"""What `scan` records, `releases` looks up and the reports then find."""

import json
from pathlib import Path

from tests.harness import checkout, git, tffacts, write_tree
from tests.lookups.running import releases
from tests.lookups.test_git_tags import serving
from tests.registry_server import DISCOVERY, registry

STATE = """remote_state {
  backend = %s
  config  = { bucket = "acme", key = %s }
}
"""
SETTING = 'get_env("NAME", "s3")'
GENERATE = 'generate "a" {\n  path = "%s"\n  contents = %s\n}\n'
BACKEND = 'terraform {\n  backend "s3" {\n    bucket = "acme"\n    key = "same"\n  %s}\n}\n'
INCLUDE = 'include {\n  path = find_in_parent_folders("root.hcl")\n}\n'


def unit(source):
    return f'terraform {{\n  source = "{source}"\n}}\n'


def findings():
    return json.loads(tffacts("explain", "--format=json").stdout)["repos"][0]["findings"]


def uses(query):
    return json.loads(tffacts("who-uses", query, "--format=json").stdout)["uses"]


def test_every_spelling_of_a_source_finds_its_releases(tmp_path):
    work = checkout(tmp_path / "work", {"main.tf": ""})
    for tag in ("v1.0.0", "v1.1.0", "2024.01.15", "nat/v0.1.0", "nat/v0.2.0"):
        git(work, "tag", tag)
    for path in ("acme/vpc.git", "acme/plain", "Team/DB.git"):
        git(tmp_path, "clone", "--bare", work, tmp_path / "bare" / path)
    with (
        serving(tmp_path / "bare") as server,
        registry({"acme/vpc/aws": ["1.0.0", "1.1.0"]}) as reg,
    ):
        reg.answers = {
            f"/prefix{DISCOVERY}": (200, {}, b'{"modules.v1": "/v1/modules/"}'),
            "/prefix/v1/modules/acme/vpc/aws/versions": (
                *(200, {}),
                b'{"modules": [{"versions": [{"version": "1.0.0"}, {"version": "1.1.0"}]}]}',
            ),
        }
        sources = {
            "disk": "git::https://disk.test/acme/vpc.git?ref=v1.0.0",
            "suffix": "git@disk.test:acme/plain.git?ref=v1.0.0",
            "case": "github.com/Acme/VPC//nat?ref=nat/v0.1.0",
            "commit": f"github.com/Acme/VPC?ref={git(work, 'rev-parse', 'HEAD')}",
            "computed": "${local.url}?ref=v1.0.0",
            "prefix": "tfr://tf.test:8443/Acme/vpc/aws//sub?version=1.0.0",
            "public": "tfr:///acme/vpc/aws?version=1.0.0",
        }
        local = f'locals {{\n  url = "git::{server.url}/Team/DB.git"\n}}\n'
        files = {f"{name}/terragrunt.hcl": local + unit(text) for name, text in sources.items()}
        tffacts("scan", write_tree("live", files))
        mirrors = {
            "disk.test": (tmp_path / "bare").as_uri(),
            "github.com": server.url,
            "tf.test:8443": f"{reg.url}/prefix",
        }
        assert releases(reg, mirrors=mirrors, hosts=[server.host]).err == ""
    behind = {use["name"]: use["behind"] for use in uses("/")}
    assert behind == dict.fromkeys(sources, 1) | {"commit": 0}
    assert [use["name"] for use in uses("tfr:///acme/vpc/aws")] == ["public"]
    assert findings() == []


def test_a_directory_is_no_mirror_of_a_registry(tmp_path):
    tffacts("scan", write_tree("live", {"terragrunt.hcl": unit("tfr://tf.test/acme/vpc/aws")}))
    with registry() as server:
        done = releases(server, mirrors={"tf.test": tmp_path.as_uri()})
    assert "only hold git repos" in done.found["tf.test/acme/vpc/aws"]["error"]


def test_only_a_known_state_has_findings():
    generated = GENERATE % ("backend.tf", f"<<EOF\n{BACKEND % ''}EOF")
    units = {
        "known": INCLUDE + GENERATE % ("provider.tf", 'file("provider.tftpl")'),
        "key": STATE % ('"s3"', SETTING),
        "type": STATE % (SETTING, '"same"'),
        "whole": 'remote_state = jsondecode(file("state.json"))\n',
        "generated": generated,
        "template": GENERATE % ("state.tf", 'file("state.tftpl")'),
        "both": INCLUDE + generated,
    }
    files = {
        "root.hcl": "\n" + STATE % ('"s3"', '"${path_relative_to_include()}"'),
        **{f"{name}/terragrunt.hcl": text for name, text in units.items()},
        **{f"{name}/backend.tf": BACKEND % "" for name in units},
        "locked/terragrunt.hcl": INCLUDE,
        "locked/backend.tf": BACKEND % "use_lockfile = true\n",
    }
    tffacts("scan", write_tree("live", files))
    found = [(each["rule"], each["module"], each["file"], each["line"]) for each in findings()]
    assert found == [
        ("state-unlocked", "both", "root.hcl", 2),
        ("state-unlocked", "generated", "generated/terragrunt.hcl", 1),
        ("state-unlocked", "known", "root.hcl", 2),
    ]


def test_a_secret_that_comes_from_a_local():
    local = 'locals {\n  word = "PLANTED"\n  account = "ci"\n}\n'
    secret = "git::https://ci:${local.word}@git.test/a.git?ref=v1.0.0"
    harmless = "git::https://${local.account}@git.test/a.git?ref=v1.0.0&x=${local.word}"
    files = {
        "module/main.tf": f'{local}module "a" {{ source = "{secret}" }}\n',
        "unit/terragrunt.hcl": local + unit(secret),
        "harmless/terragrunt.hcl": local + unit(harmless),
    }
    tffacts("scan", write_tree("live", files))
    found = {(each["rule"], each["module"]) for each in findings()}
    assert found == {("module-credentials", "module"), ("module-credentials", "unit")}
    assert "PLANTED" not in Path("facts/local__live.json").read_text()
