"""What years of history add to `aggregate`, and to its dashboard."""

import random
from datetime import date, timedelta
from pathlib import Path

from msgspec import json, structs

from bench.invent import write_facts
from bench.measure import TFFACTS, report, run
from scanner.analysis.org.history import Series
from scanner.workflows.aggregate.history import read_history

REPOS, DAYS, CHANGED_A_DAY = 10_000, 3 * 365, 0.02


def history(scratch: Path) -> None:
    print(f"aggregate on {REPOS:,} repos, and {DAYS:,} days on which {CHANGED_A_DAY:.0%} change")
    file, page = scratch / "history.json", scratch / "report.html"
    facts = write_facts(scratch / "facts", REPOS)
    command = [*TFFACTS, "aggregate", facts, "--sink", "html", "--out", scratch]
    first = run(*command, "--history", file)
    report(f"first day, page of {_size(page)}", first)
    _lengthen(file)
    last = run(*command, "--history", file)
    report(f"last day, page of {_size(page)}", last, first)
    print(f"  The history takes {_size(file)}.")


def _lengthen(file: Path) -> None:
    """Put a past before the file's one day. The org and every team change daily."""
    today, chance = read_history(file), random.Random(0)
    days: list[date] = [today.days[0] - timedelta(n) for n in range(DAYS, 0, -1)]

    def past(series: Series, share: float) -> Series:
        changed = [day for day in days if day == days[0] or chance.random() < share]
        return [structs.replace(series[0], day=day, notes=n) for n, day in enumerate(changed)]

    longer = structs.replace(
        today,
        days=days,
        org=past(today.org, 1),
        teams={name: past(series, 1) for name, series in today.teams.items()},
        repos={name: past(series, CHANGED_A_DAY) for name, series in today.repos.items()},
    )
    file.write_bytes(json.encode(longer))


def _size(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.1f} MB"
