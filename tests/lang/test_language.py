"""The language gives what Terraform 1.15 gives. These cases run without Terraform.

Each line of a table is an expression, `=>`, and Terraform's verdict as the oracle prints it.
"""

from pathlib import Path

import pytest

from tests.lang.oracle.ours import as_in_a_table, our_verdict

CASES = [
    line.split("  =>  ")
    for table in sorted(Path(__file__).with_name("tables").glob("*.txt"))
    for line in table.read_text(encoding="utf-8").splitlines()
]
WITH_LINE_ENDS = [
    ("(\r\n1 +\r\n2)", "3"),
    ("{\r\n  a = 1 # note\r\n  b = 2\r\n}", '{"a" = 1, "b" = 2}'),
    ("<<-END\r\n    a\r\n  b\r\n  END\r\n", r'"  a\r\nb\r\n"'),
]


@pytest.mark.parametrize(("expression", "expected"), CASES + WITH_LINE_ENDS)
def test_agrees_with_terraform(expression, expected):
    assert as_in_a_table(expression) == expected


@pytest.mark.parametrize(
    "expression",
    [
        # Terraform fails on each of these, or its answer turns on a call that fails.
        'length([textencodebase64("a", "nope")])',
        'true ? 1 : textencodebase64("a", "nope")',
        'true ? {} : fileset("files", "{")',
        "length([templatestring([]...)])",
        "false ? range(1 / 0) : true",
        "variable(set(object({ c = optional(object({ a = optional(bool) })) }))) = [var.map, {}]",
        "variable(object({ c = optional(object({ a = any, b = map(list(any)) }), null) })) = "
        "tomap({ a = var.map })",
        "convert(var.null_list_map, object({ c = optional(object({ a = bool })) }))",
        "convert(var.null_map, object({ b = optional(tuple([any])) }))",
        "false ? flatten([sensitive(local.unknown)]) : var.tuple",
        # Terraform pairs the b with the x.
        'formatlist("%s%s", [local.unknown_string, "b"], ["x", "y"])[1]',
        # Terraform loses even the default.
        "variable(object({ b = optional(any, []) })) = tomap({ a = local.unknown })",
    ],
)
def test_is_unknown_where_it_cannot_tell_what_terraform_does(expression):
    assert our_verdict(expression).value.unknown
