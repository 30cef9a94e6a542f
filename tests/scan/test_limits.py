"""Hostile and damaged files become diagnostics, and the rest of the repo is still read."""

import os
import sys

import pytest

from tests.harness import scan, write_tree

AFTER = 'variable "after" {}\n'


def nested(opener, closer, levels):
    return f"locals {{\n  a = {opener * levels}1{closer * levels}\n}}\n"


def summaries(facts):
    return {
        module["path"]: [(d["severity"], d["summary"]) for d in module["diagnostics"]]
        for module in facts["modules"]
    }


def test_each_limit_is_an_error_diagnostic():
    files = {
        "large/main.tf": b"#" * (33 << 20),
        "brackets/main.tf": nested("[", "]", 100_000) + AFTER,
        "json/main.tf.json": '{"locals": {"a": ' + "[" * 100_000 + "]" * 100_000 + "}}",
        "comments/main.tf": "/* x\n" * 300_000,
        "wide/main.tf": AFTER.encode("utf-16"),
        "zeros/main.tf": bytes(range(256)),
        "latin/main.tf": 'variable "a" { description = "é" }\n'.encode("latin-1"),
        "latin-comment/main.tf": ("# é\n" + AFTER).encode("latin-1"),
        "binary/main.tf": b"\x89PNG" + bytes(range(256)) * 100,
        "many/main.tf": "a {\n  b = ;\n}\n" * 50 + AFTER,
    }
    facts = scan(write_tree("r", files), fresh=True)
    assert summaries(facts) == {
        "large": [("error", "File too large")],
        "brackets": [("error", "Nested too deeply")],
        "json": [("error", "Nested too deeply")],
        "comments": [("error", "Unclosed comment")],
        "wide": [("error", "File is UTF-16 or binary, not UTF-8")],
        "zeros": [("error", "File is UTF-16 or binary, not UTF-8")],
        "latin": [("error", "File is not UTF-8")],
        "latin-comment": [("warning", "File is not UTF-8")],
        "binary": [("error", "File is not UTF-8")],
        "many": [("error", "Invalid character")] * 20,
    }
    with_variables = [module["path"] for module in facts["modules"] if module["variables"]]
    assert with_variables == ["brackets", "latin", "latin-comment", "many"]


def test_nesting_just_inside_the_limit_is_read():
    forms = [("[", "]"), ("{a=", "}"), ("f(", ")"), ('"${', '}"'), ("[for a in b: ", "]")]
    files = {
        f"{n}.tf": nested(*form, 200).replace(" a =", f" a{n} =") for n, form in enumerate(forms)
    }
    files["blocks.tf"] = 'resource "a" "b" {\n' + "c {\n" * 199 + "}\n" * 200
    files["json.tf.json"] = '{"locals": {"j": ' + "[" * 198 + "]" * 198 + "}}"
    assert summaries(scan(write_tree("r", files), fresh=True)) == {".": []}


def test_a_long_local_is_not_repeated_for_each_call():
    text = f'locals {{ a = "./{"a" * 20_000}" }}\nmodule "m" {{ source = local.a }}\n'
    [call] = scan(write_tree("r", {"main.tf": text}), fresh=True)["modules"][0]["module_calls"]
    assert (call["source_kind"], call["address"]) == ("unknown", "local.a")


@pytest.mark.skipif(sys.platform != "linux", reason="needs FIFOs and names that aren't UTF-8")
def test_what_is_no_plain_file_neither_hangs_nor_crashes():
    root = write_tree("r", {"main.tf": AFTER, os.fsdecode(b"caf\xe9/\xff.tf"): "a = ;"})
    write_tree("elsewhere", {"secret.tf": 'variable "outside" {}'})
    os.mkfifo(root / "fifo.tf")
    (root / "loop.tf").symlink_to("loop.tf")
    (root / "out.tf").symlink_to("../elsewhere/secret.tf")
    facts = scan(root, fresh=True)
    assert summaries(facts) == {
        ".": [
            ("warning", "Not a regular file"),
            ("warning", "Broken symlink"),
            ("warning", "Symlink leaves the repo"),
        ],
        r"caf\xe9": [("error", "Invalid character")],
    }
    assert [variable["name"] for variable in facts["modules"][0]["variables"]] == ["after"]
