"""Runaway code ends with its cause named, and the other blocks are still listed."""

from functools import partial

import pytest

from scanner.expansion.finding_secrets import Learner
from scanner.lang.budget import Budget
from scanner.lang.values import Tuple
from tests.expansion.runaways import RUNAWAYS, chain, use
from tests.expansion.running import expand, problems, reasons, values


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_names_its_cause_and_hides_no_other_block(name, monkeypatch):
    """The real limits take a second or more to reach, so all but the chains get smaller ones."""
    if name not in ("long cycle", "deep value", "long negation", "long conditional", "huge range"):
        monkeypatch.setattr("scanner.expansion.run.Budget", partial(Budget, 30_000, 60_000))
        monkeypatch.setattr("scanner.lang.budget._RESERVE", 100_000)
    cause, code, files = RUNAWAYS[name]
    root = expand({"main.tf": use("1 + 1", "a_first") + code + use("2 + 2", "z_last"), **files})
    told = [*reasons(root).values(), *problems(root)]
    assert any(cause in each for each in told), told[:3]
    found = values(root)
    assert [found[f"terraform_data.{each}"]["input"] for each in ("a_first", "z_last")] == [2, 4]
    is_terraforms_error = any(word in name for word in ("cycle", "itself", "each other", "range"))
    assert is_terraforms_error or not problems(root)


def test_a_chain_of_5000_locals_is_evaluated():
    root = expand(chain("0", "@ + 1", 5000) + use("local.v5000"))
    assert values(root) == {"terraform_data.runaway": {"input": 5000}}
    assert (reasons(root), problems(root)) == ({}, [])


def test_work_that_a_long_chain_interrupts_is_not_recorded_twice():
    counted = 'resource "t" "r%d" {\ncount = 2\na = count.index == 0 ? 0 : t.r%d[1].a + 1\n}\n'
    code = "".join(counted % (number, number + 1) for number in range(100))
    root = expand(code + 'resource "t" "r100" {\ncount = 2\na = 0\n}')
    assert (len(root["instances"]), values(root)["t.r0[1]"]) == (202, {"a": 100})


def test_a_pattern_that_would_backtrack_is_evaluated():
    root = expand(use(f'regexall("^(a+)+$", "{"a" * 5000}!")'))
    assert values(root) == {"terraform_data.runaway": {"input": []}}


def test_the_limit_on_instances_is_for_the_whole_root(monkeypatch):
    monkeypatch.setattr("scanner.expansion.run.MAX_INSTANCES", 10)
    counts = {"a": 6, "b": 5, "c": 4, "d": 1}
    root = expand("".join(f'resource "t" "{k}" {{ count = {n} }}\n' for k, n in counts.items()))
    assert (len(root["instances"]), list(reasons(root))) == (10, ["t.b", "t.d"])


def test_the_search_for_secrets_goes_through_a_shared_part_once():
    searched = []

    class Recorder:
        def learn(self, name, data):
            searched.append(data)

    learner, value = Learner(Recorder()), Tuple(["a"])
    for _ in range(60):
        learner.learn("v", value := Tuple([value, value]))
    learner.learn("password", value)
    assert str(searched).count("'a'") == 2
