"""A small org with instances, scanned once for the tests of `query`."""

import json

import pytest

from tests.harness import tffacts, write_tree

HOSTILE = "=\x1b[2J|<b>@team"
INFRA = {
    "CODEOWNERS": "* @acme/platform\n/data/ @acme/data\n",
    "data/main.tf": """
terraform {
  backend "local" {}
}
provider "aws" {
  default_tags { tags = { team = "data" } }
}
variable "protected" { type = bool }
variable "later" {}
variable "hidden" {
  default   = "hunter2"
  sensitive = true
}
resource "aws_db_instance" "chosen" { deletion_protection = var.protected }
resource "aws_db_instance" "unset" { engine = "postgres" }
resource "aws_db_instance" "unknown" { deletion_protection = var.later }
resource "aws_sqs_queue" "many" { count = var.later }
output "name" { value = "data" }
""",
    "data/dev.tfvars": "protected = false\n",
    "data/prod.tfvars": "protected = true\n",
    "web/main.tf": """
terraform {
  backend "local" {}
}
variable "later" {}
variable "hidden" {
  default   = "hunter2"
  sensitive = true
}
resource "aws_security_group" "web" {
  description = "=\\u001b[2J|<b>@team"
  name        = var.hidden
  name_prefix = null
  vpc_id      = var.later
  ratio       = 0.1
  labels      = { "a.b/c" = "x", "0" = "y" }
  ports       = [80, var.later]
  ingress {
    to_port     = 443
    cidr_blocks = var.later
  }
}
""",
}
OTHER = {"main.tf": 'terraform {\n  backend "local" {}\n}\nresource "aws_vpc" "a" {}\n'}


@pytest.fixture(scope="session")
def facts(tmp_path_factory):
    """`acme/infra` has instances, and `acme/other` has none."""
    base = tmp_path_factory.mktemp("query")
    out = base / "it's [1]" / "type=x"  # Nothing in a path is SQL, a pattern or a partition.
    for name, files, flags in (("infra", INFRA, ["--values"]), ("other", OTHER, [])):
        source = write_tree(base / name, files)
        tffacts("scan", source, "--repo", f"acme/{name}", "--out", out, *flags, cwd=base)
    return out


def query(sql, facts, *args, **options):
    return tffacts("query", sql, "--facts", facts, *args, **options)


def rows(sql, facts, *args):
    result = json.loads(query(sql, facts, "--format", "json", *args).stdout)
    return [tuple(row.values()) for row in result["rows"]]
