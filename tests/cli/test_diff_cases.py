"""Changes that a comparison of the scanned blocks alone would miss, or fix wrongly."""

from pathlib import Path

import pytest

from tests.cli.test_diff_values import changed, diff, rows

CHANGES = Path(__file__).parents[1] / "data/changes"
STACK = "live/.terragrunt-stack"


def report_of(name):
    before, after = (
        {
            str(path.relative_to(side)): path.read_text()
            for path in side.rglob("*.*")
            if path.is_file()
        }
        for side in (CHANGES / name / "before", CHANGES / name / "after")
    )
    return diff(changed(before, after))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hidden-module", {(".", "destroy", "module.bin.terraform_data.old")}),
        ("tg-generate-key", {("kiln", "state", "backend")}),
        (
            "tg-stack-drop",
            {
                (f"{STACK}/yard", "drop_root", ""),
                (f"{STACK}/kiln", "upgrade", "terraform.source"),
            },
        ),
    ],
)
def test_the_change_is_named(name, expected):
    assert {
        row for row in rows(report_of(name)) if row[1] not in ("create", "undecided")
    } == expected


def test_a_move_into_a_module_with_keys_gets_one_block_for_each_key():
    [fix] = [
        c["fix"] for c in report_of("foreach-to-module")["changes"] if c["action"] == "destroy"
    ]
    assert fix.count("moved {") == 2
    for key in "ab":
        assert (
            f'from = terraform_data.bin["{key}"]\n  to   = module.bin["{key}"].terraform_data.it'
            in fix
        )
