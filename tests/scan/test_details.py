"""What a scan records beyond schema 2, and what the settings change."""

import json

from tests.harness import scan, write_tree

SHA = "51d462976d84fdea54b47d80dcabbf680badcdb8"

ROOT = f"""terraform {{
  required_version = ">= 1.6"
  backend "s3" {{
    bucket     = "acme-state"
    key        = "prod.tfstate"
    secret_key = "PLANTED"
  }}
  required_providers {{
    aws = {{ source = "hashicorp/aws" }}
  }}
}}
provider "aws" {{}}
variable "password" {{ default = "PLANTED" }}
output "id" {{ value = 1 }}
resource "aws_s3_bucket" "a" {{ count = 0 }}
data "terraform_remote_state" "net" {{
  backend = "s3"
  config  = {{ bucket = "acme-state", key = "net.tfstate", token = "PLANTED" }}
}}
data "tfe_outputs" "dns" {{
  organization = "acme"
  workspace    = "dns"
}}
module "vpc" {{
  source = "github.com/acme/vpc?ref={SHA}" # v1.2.0
  count  = 0
}}
module "computed" {{
  source = "git::https://ci:PLANTED@git.acme.example/${{var.name}}.git"
}}
moved {{
  from = module.old [ "a" ] . aws_vpc.b.0
  to   = aws_vpc.c
}}
removed {{
  from = aws_vpc.d
}}
removed {{
  from = module.e
  lifecycle {{ destroy = false }}
}}
import {{
  to = aws_vpc.f[each.key]
  id = "PLANTED"
}}
"""
LOCK = """provider "registry.terraform.io/hashicorp/aws" {
  version     = "5.42.0"
  constraints = "~> 5.0"
  hashes      = ["h1:abc"]
}
"""


def by_path(facts):
    return {module["path"]: module for module in facts["modules"]}


def test_details_of_a_root():
    facts = scan(write_tree("r", {"live/main.tf": ROOT, "live/.terraform.lock.hcl": LOCK}))
    assert "PLANTED" not in json.dumps(facts)
    file = "live/main.tf"
    assert facts["modules"][0]["details"] == {
        "locations": {
            "aws_s3_bucket.a": "main.tf:15",
            "backend": "main.tf:3",
            "data.terraform_remote_state.net": "main.tf:16",
            "data.tfe_outputs.dns": "main.tf:20",
            "output.id": "main.tf:14",
            "provider.aws": "main.tf:12",
            "required_providers.aws": "main.tf:9",
            "terraform": "main.tf:1",
            "var.password": "main.tf:13",
        },
        "root_reason": "backend",
        "has_lock_file": True,
        "locked_providers": [
            {
                "address": "registry.terraform.io/hashicorp/aws",
                "version": "5.42.0",
                "constraints": "~> 5.0",
            }
        ],
        "state": {"settings": {"bucket": "acme-state", "key": "prod.tfstate"}, "locking": "off"},
        "remote_states": [
            {
                "name": "dns",
                "backend": "remote",
                "settings": {"organization": "acme", "workspaces.name": "dns"},
            },
            {
                "name": "net",
                "backend": "s3",
                "settings": {"bucket": "acme-state", "key": "net.tfstate"},
            },
        ],
        "moves": [
            {"from": 'module.old["a"].aws_vpc.b[0]', "to": "aws_vpc.c", "file": file, "line": 31}
        ],
        "removed": [
            {"from": "aws_vpc.d", "destroy": None, "file": file, "line": 35},
            {"from": "module.e", "destroy": False, "file": file, "line": 38},
        ],
        "imports": [{"to": "aws_vpc.f[each.key]", "file": file, "line": 42}],
        "disabled": ["aws_s3_bucket.a", "module.vpc"],
        "version_comments": {"vpc": "v1.2.0"},
    }


def test_skipped_directories_are_named_when_they_hold_configuration():
    files = {
        "main.tf": 'module "a" { source = "./.vendored/a" }\n',
        ".vendored/a/main.tf": "",
        ".terraform/modules/x/main.tf": "",
        "examples/basic/main.tf": "",
        "tests/readme.md": "",
        "test/main.tf": "",
        "tofu/main.tofu": "",
    }
    facts = scan(write_tree("r", files))
    assert list(by_path(facts)) == [".", "test"]
    assert facts["details"]["skipped_dirs"] == [".vendored", "examples", "tofu"]


def test_settings_shape_the_facts_and_their_digest():
    files = {
        "envs/prod/main.tf": 'module "a" { source = "git@mirror.example:tf/vpc.git//nat" }\n',
        "envs/prod/child/main.tf": "",
        "old/main.tf": "",
        "envs/old/main.tf": "",
    }
    config = """
    scan = { ignore_dirs = ["/old"], root_overrides = ["envs/*"] }
    modules.aliases = { "git::https://mirror.example/tf/vpc" = "github.com/acme/vpc" }
    """
    facts = scan(write_tree("r", files), config=config)
    modules = by_path(facts)
    assert {path: module["kind"] for path, module in modules.items()} == {
        "envs/old": "root",
        "envs/prod": "root",
        "envs/prod/child": "child",
    }
    assert modules["envs/prod"]["module_calls"][0]["address"] == "github.com/acme/vpc//nat"
    assert facts["details"]["scanner"] != scan("r")["details"]["scanner"]


def test_tofu_files_are_counted_and_read_only_on_request():
    files = {"main.tf": 'variable "tf" {}\n', "main.tofu": 'variable "tofu" {}', "b/x.tofu": ""}
    [default] = scan(write_tree("r", files))["modules"]
    assert (default["files"], default["lines"]) == (2, 2)
    assert [variable["name"] for variable in default["variables"]] == ["tf"]
    assert [(d["severity"], d["file"]) for d in default["diagnostics"]] == [
        ("warning", "main.tofu")
    ]

    modules = by_path(scan("r", config="scan.opentofu = true"))
    assert list(modules) == [".", "b"]
    assert [variable["name"] for variable in modules["."]["variables"]] == ["tofu"]
    assert modules["."]["diagnostics"] == []


def test_warnings():
    source = (
        'widget "a" {}\nvariable "b" {\n  type = "list"\n}\nlocals { c = 1 }\nlocals { c = 2 }\n'
    )
    [module] = scan(write_tree("r", {"main.tf": source}))["modules"]
    assert [(d["severity"], d["summary"], d["line"]) for d in module["diagnostics"]] == [
        ("warning", 'Unknown block type "widget"', 1),
        ("warning", "Quoted variable type", 3),
        ("warning", "Repeated local c", 6),
    ]


def test_a_binary_lock_file_gets_a_warning():
    files = {"main.tf": "", ".terraform.lock.hcl": b"\x89PNG\r\n\x1a\n\x00\xff"}
    [found] = scan(write_tree("r", files))["modules"][0]["diagnostics"]
    assert (found["severity"], found["summary"]) == ("warning", "Lock file can't be read")
