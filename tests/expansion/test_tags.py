"""An instance's effective tags: its provider's defaults, overridden by its own."""

import gzip
import json
from pathlib import Path

from tests.harness import tffacts, write_tree

ROOT = """
variable "unset" {}
provider "aws" {
  default_tags { tags = { team = "a", tier = 1 } }
}
provider "aws" {
  alias = "other"
  default_tags { tags = { team = "b" } }
}
provider "aws" {
  alias = "unsure"
  default_tags { tags = var.unset }
}
provider "google" { default_labels = { team = "g" } }

resource "aws_vpc" "plain" {}
resource "aws_vpc" "own" { tags = { tier = "top", on = true, later = var.unset } }
resource "aws_vpc" "aliased" { provider = aws.other }
resource "aws_vpc" "unknown_own" { tags = var.unset }
resource "aws_vpc" "unknown_defaults" {
  provider = aws.unsure
  tags     = { own = "x" }
}
resource "aws_batch_job_queue" "newer_type" {}
resource "aws_route" "takes_none" {}
resource "google_compute_instance" "vm" {
  tags   = ["network"]
  labels = { own = "x" }
}
resource "azurerm_resource_group" "no_defaults" {}
data "aws_vpc" "filter" { tags = { a = "b" } }
module "inherits" { source = "./child" }
module "passed" {
  source    = "./child"
  providers = { aws = aws.other }
}
"""
DEFAULTS = {"team": "a", "tier": "1"}


def test_effective_tags():
    write_tree("repo", {"main.tf": ROOT, "child/main.tf": 'resource "aws_vpc" "this" {}'})
    tffacts("scan", "repo", "--values")
    [file] = Path("facts/instances").iterdir()
    lines = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    assert {x["address"]: (x["tags"], x["all_tags_known"]) for x in lines if "tags" in x} == {
        "aws_vpc.plain": (DEFAULTS, True),
        "aws_vpc.own": ({"team": "a", "tier": "top", "on": "true", "later": None}, True),
        "aws_vpc.aliased": ({"team": "b"}, True),
        "aws_vpc.unknown_own": ({"team": None, "tier": None}, False),
        "aws_vpc.unknown_defaults": ({"own": "x"}, False),
        "aws_batch_job_queue.newer_type": (DEFAULTS, True),
        "aws_route.takes_none": (None, False),
        "google_compute_instance.vm": ({"own": "x", "team": "g"}, True),
        "azurerm_resource_group.no_defaults": ({}, True),
        "data.aws_vpc.filter": (None, False),
        "module.inherits.aws_vpc.this": (DEFAULTS, True),
        "module.passed.aws_vpc.this": ({"team": "b"}, True),
    }
