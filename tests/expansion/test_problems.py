"""A problem is an error that real Terraform reports too, and a near miss is none."""

import pytest

from tests.expansion import real_plans
from tests.expansion.running import expand, problems, read_cases, values
from tests.harness import write_tree

PROBLEMS, NEAR_MISSES = read_cases("problems"), read_cases("near_misses")
BYSTANDER = {"zz.tf": 'resource "terraform_data" "bystander" { input = 1 + 1 }\n'}


def needs_root(case):
    return case.name.startswith("in a root")


@pytest.mark.parametrize("case", PROBLEMS, ids=lambda case: case.name)
def test_a_problem_is_told_once_at_its_line_and_leaves_the_rest(case):
    root = expand(case.files | BYSTANDER)
    found = problems(root)
    assert len(found) == len(case.expected), found
    for shown, expected in zip(found, case.expected, strict=True):
        place, _, words = expected.partition(" ")
        assert shown.startswith(f"{place} ") and words in shown
    assert values(root)["terraform_data.bystander"] == {"input": 2}


@pytest.mark.parametrize("case", NEAR_MISSES, ids=lambda case: case.name)
def test_a_near_miss_is_no_problem(case):
    assert problems(expand(case.files)) == []


def test_terraform_refuses_every_problem():
    cases = [case for case in PROBLEMS if not needs_root(case)]
    assert real_plans.refused(cases, "all") == {case.name for case in cases}


def test_terraform_plans_every_near_miss_as_we_do():
    root = real_plans.as_one_root([case for case in NEAR_MISSES if not needs_root(case)], "all")
    ours = values(expand(path=root))
    real = real_plans.planned(real_plans.real_plan(root))
    assert real_plans.arguments(ours) == real_plans.arguments(real)


@pytest.mark.parametrize(
    "case", [*filter(needs_root, PROBLEMS + NEAR_MISSES)], ids=lambda c: c.name
)
def test_terraform_agrees_on_what_only_a_root_can_have(case):
    done = real_plans.run(write_tree(".", case.files), "plan", "-input=false", check=False)
    assert (b"Error: " in done.stderr) == bool(case.expected), done.stderr
