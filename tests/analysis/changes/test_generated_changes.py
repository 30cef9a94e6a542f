"""`diff --base` against real plans of seeded changes, instance by instance.

`CHANGE_SEEDS=10000-11000` runs those seeds in both engines, and with `-s` prints the counts.
"""

import itertools
import os
from collections import Counter

import pytest

from tests.analysis.changes.edits import changed, refactored
from tests.analysis.changes.planning import (
    PROGRAMS,
    PROTECTED,
    RealRoot,
    diffed,
    foretold,
    is_unsure,
)

QUICK = {"terraform": range(14), "opentofu": range(500, 512)}
WIDE = range(*map(int, os.environ.get("CHANGE_SEEDS", "0").split("-")))
SEEDS_IN_ONE_PLAN = 25


def batches(seeds, generate, tmp_path):
    for start in range(0, len(seeds), SEEDS_IN_ONE_PLAN):
        chosen = seeds[start : start + SEEDS_IN_ONE_PLAN]
        yield tmp_path / str(start), {f"c{seed}": generate(seed) for seed in chosen}


def verdict(rows, planned):
    """Where a row is unsure, the other instances must still agree."""
    unsure = list(filter(is_unsure, rows))
    if planned == PROTECTED and any("the plan may fail" in row["message"] for row in unsure):
        return "unsure"
    doubted = {address for row in unsure for address in row["instances"] or ()}
    differing = foretold(list(itertools.filterfalse(is_unsure, rows))) ^ planned
    if wrong := sorted(each for each in differing if each[1] not in doubted):
        return f"wrong about {wrong}"
    return "unsure" if unsure else "agrees"


@pytest.mark.parametrize("engine", PROGRAMS)
def test_instances_have_the_actions_of_the_plan(engine, tmp_path):
    verdicts, actions = {}, Counter()
    for directory, cases in batches(WIDE or QUICK[engine], changed, tmp_path):
        planned = RealRoot(directory / "real", cases, engine).plan(cases)
        rows = diffed(directory, cases, f'[diff]\nengine = "{engine}"\n')
        verdicts |= {name: verdict(rows[name], planned[name]) for name in cases}
        actions.update(action for each in planned.values() for action, _ in each)
    counts = Counter(verdicts.values())
    print(engine, counts, actions)
    assert {name: each for name, each in verdicts.items() if each.startswith("wrong")} == {}
    assert counts["unsure"] <= 1 + len(verdicts) // 25
    assert actions.keys() >= {"create", "update", "replace", "destroy", "move"}


def with_fixes(files, rows):
    fixed = dict(files)
    blocks = (
        (row["paste_in"], block)
        for row in rows
        if row["paste_in"] and not row["is_template"]
        for block in row["fix"].split("\n\n")
    )
    for file, block in dict.fromkeys(blocks):
        path = block.split()[2] if block.startswith("# In ") else file
        fixed[path.partition("/")[2]] += f"\n{block}\n"
    return fixed


@pytest.mark.parametrize("engine", PROGRAMS)
def test_suggested_blocks_keep_every_object_of_a_refactor(engine, tmp_path):
    counts, failures = Counter(), {}
    for directory, cases in batches(WIDE or QUICK[engine][:3], refactored, tmp_path):
        rows = diffed(directory, cases, f'[diff]\nengine = "{engine}"\n')
        fixed = {name: (old, with_fixes(new, rows[name])) for name, (old, new) in cases.items()}
        planned = RealRoot(directory / "real", cases, engine).plan(fixed)
        for name, (_, new) in cases.items():
            counts["fixed" if fixed[name][1] != new else "needs no fix"] += 1
            if lost := {each for each in planned[name] if each[0] in ("destroy", "fails")}:
                failures[name] = lost
    print(engine, counts, len(failures), "failures")
    assert failures == {}
    assert counts["fixed"] > counts.total() // 2
