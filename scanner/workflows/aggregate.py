"""Turn facts files into metrics, and write them."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from scanner.analysis.metrics import measure
from scanner.analysis.summary import Summary, summarise
from scanner.analysis.view import RepoView
from scanner.config import Config
from scanner.errors import InputError
from scanner.facts.clock import timestamp
from scanner.facts.store import METRICS_FILE, OnDuplicate, read_repos
from scanner.files import write_atomic
from scanner.output.json_files import metrics_json


class Aggregation(Struct, frozen=True):
    summary: Summary
    written: list[Path]


def aggregate(
    facts: Sequence[Path], out: Path, config: Config, on_duplicate: OnDuplicate
) -> Aggregation:
    """Read every facts file before writing, so that a bad one replaces no output."""
    if os.path.exists(out) and not os.path.isdir(out):
        raise InputError(f"{out} is not a directory. Give --out a directory for {METRICS_FILE}.")
    repos = read_repos(facts, on_duplicate=on_duplicate)
    report = measure((RepoView(repo, config.hygiene.weights) for repo in repos), timestamp())
    write_atomic(out / METRICS_FILE, metrics_json(report))
    return Aggregation(summarise(report), [out / METRICS_FILE])
