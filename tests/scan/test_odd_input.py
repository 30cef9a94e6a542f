"""Input that is broken or extreme in ways that could cost blocks, invent them or exhaust a scan."""

import json
import textwrap

import pytest

from tests.harness import scan, write_tree

BAD_HEREDOC = """\
resource "a_b" "broken" {
  user_data = <<EOT
echo ${HOME:-/root}
server {
  listen 80;
}
resource "ghost" "ghost" {
}
EOT
}
resource "a_b" "after" {}
"""
BAD_ARGUMENT = """\
resource "a_b" "broken" {
  x = = 1
  lifecycle {
  }
}
resource "a_b" "after" {}
"""
MISSING_BRACE = """\
resource "a_b" "broken" {
  lifecycle {
  }

resource "a_b" "after" {}
"""
IMPORTS = """\
import { to = aws_instance.generated }
import {
  to       = google_project.generated
  provider = beta.eu
}
import { to = azurerm_thing.written["a"] }
import { to = module.m.random_id.elsewhere }
resource "azurerm_thing" "written" { provider = other }
"""
TOKEN = "ghp_" + "a1" * 18
MANY = {f"n{number}": {} for number in range(20_000)}
LONG = "k" * 500_000


def call(source):
    return f'module "m" {{\n  source = {source}\n}}\n'


def nested(opener, closer):
    return f"locals {{\n  a = {opener * 199}1{closer * 199}\n}}\n"


FILES = {
    "heredoc/main.tf": BAD_HEREDOC,
    "indented/main.tf": textwrap.indent(BAD_ARGUMENT, "    "),
    "indented-brace/main.tf": textwrap.indent(MISSING_BRACE, "\t"),
    "imports/main.tf": IMPORTS,
    "token/main.tf": call(f'"git::https://${{coalesce(var.t, "{TOKEN}")}}@example.com/a"'),
    "deep/directives.tf": nested("<<E\n%{for x in ", "\n}%{endfor}\nE\n"),
    "versions/main.tf": call(f'"https://example.com/{"1.1.1-" * 100_000}1.1.1a.zip"'),
    "path/main.tf": call(f'"../.hidden/{"a/" * 1_000_000}"'),
    ".hidden/main.tf": "",
    "type/main.tf.json": json.dumps({"resource": {LONG: MANY, "a_b": {"after": {}}}}),
    "settings/main.tf.json": json.dumps(
        {"terraform": {"backend": {"s3": {"bucket": "b", LONG: dict.fromkeys(MANY, 1)}}}}
    ),
}


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    return scan(write_tree(tmp_path_factory.mktemp("odd"), FILES))


@pytest.fixture(scope="module")
def modules(facts):
    return {module["path"]: module for module in facts["modules"]}


@pytest.mark.parametrize(
    ("path", "line", "summary"),
    [
        ("heredoc", 3, "Unfinished template sequence"),
        ("indented", 2, "Missing expression"),
        ("indented-brace", 1, "Unclosed block"),
        ("type", 1, "Type name too long"),
    ],
)
def test_one_fault_is_one_error_and_costs_one_block(modules, path, line, summary):
    module = modules[path]
    assert [(d["line"], d["summary"]) for d in module["diagnostics"]] == [(line, summary)]
    assert [resource["name"] for resource in module["resources"]] == ["after"]


def test_an_import_with_no_resource_needs_a_provider(modules):
    assert [p["name"] for p in modules["imports"]["providers"]] == ["aws", "beta", "other"]


def test_a_token_inside_an_expression_is_masked(modules):
    [found] = modules["token"]["module_calls"]
    assert found["source"] == '(omitted)${coalesce(var.t, "***")}(omitted)'


def test_the_costliest_nesting_inside_the_limit_is_read(modules):
    assert modules["deep"]["diagnostics"] == []


def test_huge_sources_and_settings_are_read(facts, modules):
    assert modules["versions"]["module_calls"][0]["source_kind"] == "http"
    assert facts["details"]["skipped_dirs"] == [".hidden"]
    assert modules["settings"]["details"]["state"]["settings"] == {"bucket": "b"}
