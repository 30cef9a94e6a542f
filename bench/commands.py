"""Start-up, and the commands that read facts, each against the least that it could cost."""

import sys
from pathlib import Path

from bench.invent import write_repos
from bench.measure import TFFACTS, in_turn, report, run

_LOAD = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob("*.json"):
    json.loads(path.read_bytes())
"""


def commands(scratch: Path, checkouts: Path | None = None) -> None:
    facts = scratch / "facts"
    repos = [checkouts] if checkouts else write_repos(scratch / "src", 10, 200, 10)
    run(*TFFACTS, "scan", *repos, "--out", facts)
    largest = max(facts.glob("*.json"), key=lambda path: path.stat().st_size)
    imports, version, loading, *readers = in_turn(
        [
            [sys.executable, "-c", "import typer, msgspec"],
            [*TFFACTS, "--version"],
            [sys.executable, "-c", _LOAD, facts],
            [*TFFACTS, "who-uses", "module-7", "--facts", facts],
            [*TFFACTS, "explain", largest],
            [*TFFACTS, "aggregate", facts, "--out", scratch / "metrics"],
        ],
        rounds=5,
    )
    print("start-up and reading facts; CPU time against the line that each follows")
    report("importing typer and msgspec", imports)
    report("  --version", version, imports)
    report("loading all the facts with json", loading)
    for name, cost in zip(("who-uses", "explain, largest repo", "aggregate"), readers, strict=True):
        report(f"  {name}", cost, loading)
