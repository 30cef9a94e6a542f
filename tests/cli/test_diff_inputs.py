"""`diff --base` where it is not certain which inputs a root is run with, or what a cloud holds."""

import json
import os

import pytest

from tests.cli.test_diff_values import BACKEND, changed, diff, rows
from tests.harness import checkout, tffacts, write_tree

VARIABLES = 'variable "n" { default = 0 }\nvariable "name" { default = "a" }\n'
COUNTED = 'resource "aws_db_instance" "main" {\n  count = var.n\n  db_name = var.name\n}\n'
MAIN = "aws_db_instance.main"


def summary(report):
    return {(each["environment"], each["action"], each["address"]) for each in report["changes"]}


@pytest.mark.parametrize(("header", "severity"), [(BACKEND, "warning"), ("", "error")])
def test_a_lost_block_that_its_defaults_turn_off_is_named(header, severity):
    repo = changed({"main.tf": header + VARIABLES + COUNTED}, {"main.tf": header + VARIABLES})
    [row] = diff(repo)["changes"]
    assert (row["action"], row["address"], row["severity"]) == ("undecided", MAIN, severity)


def test_a_root_that_gains_environments_is_compared_by_its_blocks():
    code = BACKEND + VARIABLES
    after = {"main.tf": code, "dev.tfvars": "n = 1", "prod.tfvars": "n = 2"}
    report = diff(changed({"main.tf": code + COUNTED}, after))
    assert summary(report) == {(None, "destroy", MAIN), (None, "not_analysed", "")}
    assert [each["environment"] for each in report["affected"]] == ["dev", "prod"]


@pytest.mark.parametrize(
    ("more", "expected"), [("", {(None, "replace", MAIN)}), ('variable "stage" {}\n', set())]
)
def test_terraform_tfvars_is_a_run_of_its_own_if_it_is_complete(more, expected):
    before = {
        "main.tf": BACKEND + VARIABLES + COUNTED + more,
        "terraform.tfvars": 'n = 1\nname = "a"',
        "dev.tfvars": 'name = "dev"',
    }
    assert summary(diff(changed(before, {"terraform.tfvars": 'n = 1\nname = "b"'}))) == expected


def test_a_renamed_environment_is_followed_by_its_state():
    code = 'terraform {\n  backend "s3" {}\n}\n' + VARIABLES + COUNTED
    backend = 'bucket = "b"\nkey = "k"\n'
    before = {"main.tf": code, "prod.tfvars": "n = 2", "prod.tfbackend": backend}
    repo = changed(before, {"live.tfvars": "n = 1", "live.tfbackend": backend})
    for name in ("prod.tfvars", "prod.tfbackend"):
        (repo / name).unlink()
    assert rows(diff(repo)) == {(".", "destroy", f"{MAIN}[1]")}


def test_a_change_that_redescribes_its_environments_is_not_clean():
    entry = '[[environments]]\nroots = "db"\nnames = ["prod"]\nvar_files = ["db/prod.tfvars"]\n'
    files = {"db/main.tf": BACKEND + VARIABLES + COUNTED, "db/prod.tfvars": "n = 2"}
    after = {"db/prod.tfvars": "n = 0", "tffacts.toml": entry + "vars = { n = 2 }\n"}
    report = diff(changed(files | {"tffacts.toml": entry}, after))
    assert [(c["action"], c["file"]) for c in report["changes"]] == [
        ("not_analysed", "tffacts.toml")
    ]


def test_what_a_provider_chose_or_normalises_is_no_sure_replacement():
    def code(zone, snapshot, location, secret):
        return f"""{BACKEND}
resource "aws_db_instance" "pinned" {{ availability_zone = {zone} }}
resource "aws_db_instance" "restored" {{ snapshot_identifier = {snapshot} }}
resource "azurerm_resource_group" "g" {{ location = "{location}" }}
resource "azurerm_key_vault_secret" "s" {{ value = "{secret}" }}
"""

    before = code("null", "null", "West Europe", "planted-1")
    repo = changed({"main.tf": before}, {"main.tf": code('"a"', '"s"', "westeurope", "planted-2")})
    assert {row[1:] for row in rows(diff(repo)) if "secret" not in row[2]} == {
        ("may_replace", "aws_db_instance.pinned"),
        ("replace", "aws_db_instance.restored"),
    }
    for command in (("diff", "--base", "HEAD"), ("expand",)):
        shown = tffacts(*command, "--format", "json", cwd=repo).stdout
        assert "azurerm_key_vault_secret.s" in shown and "planted" not in shown


def test_a_lost_count_lists_its_instances_in_order():
    code = BACKEND + 'resource "terraform_data" "a" { %s }\n'
    repo = changed({"main.tf": code % "count = 3"}, {"main.tf": code % ""})
    text = " ".join(tffacts("diff", "--base", "HEAD", cwd=repo).stdout.split())
    assert "destroy: terraform_data.a[1], terraform_data.a[2]" in text
    assert "move: terraform_data.a[0] to terraform_data.a" in text
    assert "The block now has only one instance." in text


@pytest.mark.parametrize(
    ("repetition", "iterator"), [("count", "count.index"), ("for_each", "each.value.name")]
)
def test_an_undecided_block_may_use_its_iterator(repetition, iterator):
    block = (
        f'resource "terraform_data" "a" {{\n{repetition} = var.n\ninput = [{iterator}, %d]\n}}\n'
    )
    code = BACKEND + 'variable "n" {}\n' + block
    repo = changed({"main.tf": code % 1}, {"main.tf": code % 2})
    assert summary(diff(repo)) == {(None, "undecided", "terraform_data.a")}


def test_a_changed_directory_whose_name_is_not_utf8_is_reported():
    name = os.fsdecode(b"caf\xe9/main.tf")
    root = 'provider "aws" { region = "x" }\n'
    repo = checkout("odd", {name: root})
    write_tree(repo, {name: root + 'resource "aws_vpc" "a" {}\n'})
    shown = tffacts("diff", "--base", "main", "--path", repo, "--format", "json").stdout
    assert json.loads(shown)["unread"] == ["caf\\xe9/main.tf"]
