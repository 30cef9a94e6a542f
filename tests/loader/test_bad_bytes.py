"""Bytes that are not UTF-8 are a warning in a comment, and an error anywhere else."""

import pytest

from scanner.loader.diagnostics import Diagnostics
from scanner.loader.reading import read_file

CASES = {
    "a comment": (b"locals {}\r\n# \xe9\r\n", "warning", 2),
    "a comment in a list": (b"locals {\n a = [\n 1, # \xe9\n 2 /* \xff */]\n}\n", "warning", 3),
    "a string": (b'locals {\n a = "# \xe9"\n}\n', "error", 2),
    "a template": (b'locals {\n a = "${1} \xe9"\n}\n', "error", 2),
    "a heredoc": (b"locals {\n a = <<E\n# \xe9\nE\n}\n", "error", 3),
    "an index": (b'locals {\n a = var.b["\xe9"]\n}\n', "error", 2),
    "a label": (b'variable "\xe9" {}\n', "error", 1),
    "a nested block": (b'terraform {\n cloud {\n a = "\xe9"\n }\n}\n', "error", 3),
    "a name": (b"locals {\n a\xe9 = 1\n}\n", "error", 2),
}


def reports(content, path="main.tf"):
    diagnostics = Diagnostics()
    read_file(path, content, diagnostics)
    return [(each.summary, each.severity, each.line) for each in diagnostics.in_order()]


@pytest.mark.parametrize(("content", "severity", "line"), CASES.values(), ids=CASES)
def test_severity_and_line(content, severity, line):
    assert reports(content) == [("File is not UTF-8", severity, line)]


def test_json_has_no_comments():
    assert reports(b'{"//": "\xe9"}', "main.tf.json") == [("File is not UTF-8", "error", 1)]


def test_a_replacement_character_that_was_typed_is_valid():
    assert reports('locals {\n a = "\ufffd"\n}\n'.encode()) == []
