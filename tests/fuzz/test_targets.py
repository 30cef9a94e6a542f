"""The fuzz targets keep up with the code that they call. None of this needs atheris."""

from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from fuzz import growth
from fuzz.mutation import mutate
from fuzz.seeds import seeds
from fuzz.targets import TARGETS, run
from tests.harness import write_tree


@pytest.mark.parametrize("target", TARGETS)
def test_seeds_are_accepted_and_their_mutants_raise_only_input_errors(target):
    random = Random(0)
    assert seeds(target)
    for seed in seeds(target):
        TARGETS[target](seed)
        run(target, mutate(seed, random, lambda part: part[:-1]))


@pytest.mark.parametrize("target", TARGETS)
def test_the_empty_input_that_libfuzzer_starts_with_is_no_find(target):
    run(target, b"")


def test_a_codeowners_file_with_too_many_rules_is_no_find(monkeypatch):
    monkeypatch.setattr("scanner.repos.codeowners.expressions._MOST_BYTES_COMPILED", 10_000)
    run("codeowners", b"".join(b"/dir-%d/*.tf @a\n" % number for number in range(1000)))


@pytest.mark.parametrize(("power", "is_found"), [(1, False), (2, True)])
def test_pumping_tells_quadratic_time_from_linear(tmp_path, monkeypatch, power, is_found):
    costs = []
    monkeypatch.setattr(growth, "run", lambda _, data: costs.append((len(data) / 1e4) ** power))
    clock = SimpleNamespace(
        process_time=lambda: sum(costs), monotonic=count().__next__, time_ns=int
    )
    monkeypatch.setattr(growth, "time", clock)
    monkeypatch.setattr(growth, "Random", lambda: Random(0))
    write_tree(tmp_path, {"corpus/seed": "a = [1, 2]\n"})
    trials, finds = growth.check_growth("hcl", tmp_path, seconds=5)
    assert (trials, bool(finds), any(tmp_path.glob("superlinear-*"))) == (4, is_found, is_found)
