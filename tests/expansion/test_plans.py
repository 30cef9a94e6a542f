"""Each case in tests/data/plans gives what Terraform 1.15 planned for it.

To record a new case, run: python -m tests.expansion.real_plans NAME
"""

import shutil
from pathlib import Path

import pytest

from tests.expansion.real_plans import PLANS, arguments, flags_of
from tests.expansion.running import expand, values

CASES = sorted(each for each in PLANS.iterdir() if each.is_dir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_addresses_and_values_are_those_of_the_real_plan(case):
    shutil.copytree(case, ".", dirs_exist_ok=True)
    flags = flags_of(case)
    given = [Path(v) if flag == "--var-file" else v for flag, v in flags if flag != "--workspace"]
    root = expand(None, *given, workspace=dict(flags).get("--workspace"))
    lines = (PLANS / f"{case.name}.tsv").read_text(encoding="utf-8").split("\n")[:-1]
    assert arguments(values(root)) == dict(line.split("\t") for line in lines)
    assert (root["undecided"], root["problems"]) == ([], [])
