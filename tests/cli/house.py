"""A small org with stored instances, and house rules to hold it to."""

import json

from tests.harness import tffacts, write_tree

ROOT = """terraform {
  required_version = ">= 1.5"
  backend "local" {}
}
"""
DATABASES = """
variable "protected" { type = bool }
resource "aws_db_instance" "main" {
  count               = 2
  deletion_protection = var.protected
}
"""
UNDECIDED = DATABASES.replace("= 2", "= length(aws_vpc.a.id)") + 'resource "aws_vpc" "a" {}\n'
INFRA = {
    "CODEOWNERS": "* @acme/platform\n/db/ @acme/data\n",
    "db/versions.tf": ROOT,
    "db/main.tf": DATABASES,
    "db/staging.tfvars": "protected = false\n",
    "db/production.tfvars": "protected = true\n",
}
UNPROTECTED = """
[[rules]]
name = "db-unprotected"
severity = "error"
why = "One apply can delete the data."
fix = "Set deletion_protection = true."
query = "select * from instances where args->>'deletion_protection' = 'false'"
"""


def scanned(base, name, files, *options):
    """Scan the files as acme/infra, into the facts directory `name`."""
    source = write_tree(base / "src" / name, files)
    tffacts("scan", source, "--repo", "acme/infra", "--out", base / name, *options, cwd=base)
    return base / name


def rule(query, name="mine", severity="error"):
    return f'[[rules]]\nname = "{name}"\nseverity = "{severity}"\nquery = {json.dumps(query)}\n'


def with_config(config, *args, **options):
    write_tree(".", {"house.toml": config})
    return tffacts(*args, "--config", "house.toml", **options)


def explained(facts, config, *args, **options):
    done = with_config(config, "explain", "--facts", facts, "--format=json", *args, **options)
    return json.loads(done.stdout)["repos"][0]


def of_rule(repo, name):
    return [each for each in repo["findings"] if each["rule"] == name]
