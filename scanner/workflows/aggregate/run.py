"""Turn facts files into an org report, and give it to each sink."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, structs

from scanner.analysis.metrics.coverage import coverage
from scanner.analysis.org.model import OrgReport, Skipped
from scanner.analysis.org.survey import judge, survey
from scanner.analysis.org.tables import InstanceFile, noting_files
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.errors import IncompleteError, InputError
from scanner.facts.clock import now
from scanner.facts.meta import read_runs
from scanner.facts.store import OnDuplicate
from scanner.query.instance_files import instances_table
from scanner.workflows.aggregate.history import HistoryFile, Recorded
from scanner.workflows.aggregate.sinks import deliver, find_sinks
from scanner.workflows.house_rules import check_house_rules
from scanner.workflows.inputs.repo_views import read_views
from scanner.workflows.inputs.snapshots import load_snapshots


class Aggregation(Struct, frozen=True):
    """`written` and `failed` are by sink. One that pushes writes no file."""

    report: OrgReport
    written: dict[str, list[Path]]
    failed: dict[str, str]
    recorded: Recorded | None
    warnings: list[str]


def aggregate(
    facts: Sequence[Path],
    out: Path,
    config: Config,
    *,
    sink_names: Sequence[str],
    baseline: Path | None,
    history: Path | None = None,
    snapshots_directory: Path | None,
    skip_invalid: bool,
    on_duplicate: OnDuplicate,
) -> Aggregation:
    """Read every facts file before writing, so that a bad one replaces no output."""
    sinks = find_sinks(sink_names or config.sinks.default, config)
    if os.path.exists(out) and not os.path.isdir(out):
        raise InputError(f"{out} is not a directory. Give --out a directory.")
    history_file = HistoryFile(history, facts) if history else None
    skipped: list[Skipped] = []

    def skip(path: Path, error: InputError) -> None:
        skipped.append(Skipped(str(path), str(error)))

    on_invalid = skip if skip_invalid else None
    snapshots = load_snapshots(facts, snapshots_directory)

    def views(paths: Sequence[Path]) -> Iterator[RepoView]:
        return read_views(paths, config, snapshots, on_duplicate, on_invalid)

    with_tables = any(sink.needs_tables for sink in sinks)
    files: list[InstanceFile] = []
    repos = history_file.noting_days(views(facts)) if history_file else views(facts)
    report = survey(
        noting_files(repos, files) if with_tables else repos,
        config,
        now(),
        baseline=judge(views([baseline]), config, check_house_rules) if baseline else None,
        coverage=coverage(read_runs(facts, on_invalid)),
        skipped=skipped,
        snapshots=snapshots,
        with_tables=with_tables,
        with_inventory=any(sink.needs_inventory for sink in sinks),
        check_house=check_house_rules,
        is_whole_org=all(map(os.path.isdir, facts)),
    )
    if not report.repos:  # An empty report would wipe the dashboards.
        raise InputError(f"No facts file is valid. Scan again.\n{skipped[-1].reason}")
    if with_tables:
        report.tables.append(instances_table(files))
    recorded = history_file.record(report) if history_file else None
    if recorded:
        report = structs.replace(report, history=recorded.history)
    done = Aggregation(report, {}, {}, recorded, [])
    for sink in sinks:
        try:
            done.written[sink.name] = deliver(sink, report, out, config)
            done.warnings.extend(sink.warnings(report))
        except (IncompleteError, InputError) as error:
            done.failed[sink.name] = str(error)
    return done
