"""Time whole processes in turn, so that a busy machine slows all of them alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

TFFACTS = [sys.executable, "-m", "scanner"]
_RSS_PER_MIB = 1 << 20 if sys.platform == "darwin" else 1 << 10


class Cost(NamedTuple):
    cpu: float
    """Seconds, with those of its child processes."""
    wall: float
    peak_mib: float
    """Of its largest process."""


def run(*command: object) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise SystemExit(f"A benchmark's command failed:\n{log.read()[-2000:]}")
    wall = time.perf_counter() - started
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / _RSS_PER_MIB)


def in_turn(commands: Sequence[Sequence[object]], rounds: int = 3) -> list[Cost]:
    """Give each command's median cost."""
    costs = [[run(*command) for command in commands] for _ in range(rounds)]
    return [
        Cost(*map(statistics.median, zip(*each, strict=True))) for each in zip(*costs, strict=True)
    ]


def report(
    label: str, cost: Cost, peer: Cost | None = None, by: Callable[[Cost], float] = lambda c: c.cpu
) -> None:
    ratio = f"{by(cost) / by(peer):6.2f}x" if peer else ""
    print(
        f"  {label:34}{cost.cpu:7.2f} s CPU{cost.wall:7.2f} s{cost.peak_mib:6.0f} MiB{ratio}",
        flush=True,
    )
