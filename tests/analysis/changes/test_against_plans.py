"""`diff` and `state` against real plans of seeded refactors. `REFACTOR_SEEDS=300` runs more."""

import json
import os
import re
import subprocess

import pytest

from tests.analysis.changes.refactors import refactor_pair
from tests.analysis.changes.reviewing import by_case, changes, scan_cases
from tests.harness import program, write_tree

PROGRAMS = {"terraform": "terraform", "opentofu": "tofu"}
QUICK = {"terraform": [0, 1, 2, 15, 172, 173], "opentofu": [4, 5, 6, 122, 160, 179]}
WIDE = range(int(os.environ.get("REFACTOR_SEEDS", "0")))
REJECTED = "rejected"


def run(engine, case, *arguments):
    command = [program(PROGRAMS[engine]), *arguments]
    return subprocess.run(command, cwd=case / "root", capture_output=True, encoding="utf-8")


def destroyed_in_plan(engine, case):
    done = run(engine, case, "plan", "-json", "-refresh=false")
    if done.returncode:
        return REJECTED
    lines = map(json.loads, done.stdout.splitlines())
    planned = (line["change"] for line in lines if line["type"] == "planned_change")
    return {
        re.sub(r"\[.*?\]", "", each.get("previous_resource", each["resource"])["addr"])
        for each in planned
        if each["action"] in ("delete", "replace")
    }


def destroyed(rows):
    if any(row["action"] == "invalid" for row in rows):
        return REJECTED
    return {row["address"] for row in rows if row["action"] == "destroy"}


def paste(rows, repo):
    """Add each suggested block once, and give the addresses that they are meant to save."""
    certain = [row for row in rows if row["paste_in"] and row["to"]]
    blocks = {
        (file or row["paste_in"], text.replace('"KEY"', '"k"'))
        for row in certain
        for file, text in re.findall(r"(?:# In (\S+)\n)?(moved \{[^}]*\})", row["fix"])
    }
    for file, text in sorted(blocks):
        (repo / file).write_text(f"{(repo / file).read_text()}\n{text}\n")
    return {row["address"] for row in certain}


@pytest.mark.parametrize("engine", PROGRAMS)
def test_destroys_are_those_of_the_plan_and_fixes_prevent_them(engine, tmp_path):
    pairs = {f"seed-{seed}": refactor_pair(seed) for seed in WIDE or QUICK[engine]}
    old, new = (
        scan_cases(tmp_path, side, {name: pair[n] for name, pair in pairs.items()})
        for n, side in enumerate(("old", "new"))
    )
    diff = by_case(changes(tmp_path, "diff", old, new, engine=engine))
    fixed = 0
    for name, (_, after) in pairs.items():
        case = tmp_path / "old" / name
        run(engine, case, "get")
        if run(engine, case, "apply", "-auto-approve").returncode:
            continue  # An earlier refactor left the old side invalid.
        run(engine, write_tree(case, after), "get")
        expected = destroyed_in_plan(engine, case)
        rows = [row for row in diff[name] if row["module"] == f"{name}/root"]
        assert destroyed(rows) == expected, name

        where = ["--facts", new, "--repo", "acme/infra", "--module", f"{name}/root"]
        state = changes(tmp_path, "state", case / "root/terraform.tfstate", *where, engine=engine)
        assert destroyed(state) == expected, name

        if saved := paste(rows, tmp_path / "old"):
            assert destroyed_in_plan(engine, case) == expected - saved, name
            fixed += 1
    assert fixed >= len(pairs) // 10 + 1
