"""`aggregate` on ten times the repos."""

from pathlib import Path

from bench.invent import write_facts
from bench.measure import TFFACTS, in_turn, report


def aggregate(scratch: Path) -> None:
    print("aggregate, with the default sinks, on repos of three modules")
    commands = [
        [*TFFACTS, "aggregate", write_facts(scratch / name, repos), "--out", scratch / name]
        for name, repos in (("small", 1_000), ("large", 10_000))
    ]
    small, large = in_turn(commands, rounds=1)
    report("1,000 repos", small)
    report("10,000 repos", large, small)
