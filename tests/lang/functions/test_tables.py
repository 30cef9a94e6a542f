"""The built-in functions give what Terraform 1.15 gives.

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


@pytest.mark.parametrize(("expression", "expected"), CASES, ids=[text for text, _ in CASES])
def test_agrees_with_terraform(expression, expected):
    assert as_in_a_table(expression) == expected


@pytest.mark.parametrize(
    "expression",
    [
        # Terraform takes the unknown for no match, and gives an empty list.
        'matchkeys([1], ["a"], [local.unknown_string])',
        # Terraform takes the marked unknown for no list.
        "flatten([sensitive(local.unknown)])",
        "reverse(toset([local.unknown_string, 1]))",
        "pow(8, 1 / 3)",
        "convert(local.unknown...)",
        "convert([{ a = 1 }, {}], list(object({ a = optional(any, []) })))",
        'cidrsubnet("10.0.0.0/16", 8, -1)',
        'cidrhost("::ffff:10.0.0.0/104", 1)',
    ],
)
def test_is_unknown_where_terraform_gives_no_sound_answer(expression):
    assert our_verdict(expression).value.unknown


@pytest.mark.parametrize(
    "expression",
    [
        'lookup({}, "hunter2")',
        'index([], "hunter2")',
        'tonumber("hunter2")',
        'sum(["hunter2"])',
        'parseint("hunter2", 10)',
        'cidrhost("hunter2/8", 1)',
        'convert("hunter2", bool)',
    ],
)
def test_an_error_quotes_no_value(expression):
    assert "hunter2" not in our_verdict(expression).error
