"""Answer SQL about the repos of a facts directory."""

from collections.abc import Iterable, Iterator, Sequence

from scanner.analysis.coverage import Coverage
from scanner.analysis.org.survey import judge, survey
from scanner.analysis.org.tables import TABLES, InstanceFile, Tables, instance_file
from scanner.analysis.snapshots import NO_SNAPSHOTS
from scanner.analysis.view import RepoView
from scanner.config import Config
from scanner.facts.clock import now
from scanner.query.database import Database, tables_named


def open_database(
    views: Iterable[RepoView],
    config: Config,
    queries: Iterable[str] | None = None,
    coverage: Sequence[Coverage] = (),
) -> Database:
    """Read `views` once. If `queries` are given, build only the tables that they name."""
    names = frozenset(TABLES) if queries is None else tables_named(queries)
    tables = Tables(names)
    files: list[InstanceFile] = []

    def gathered(repo: RepoView) -> RepoView:
        tables.add(repo)
        return repo

    repos = map(gathered, noting_files(views, files))
    metrics, findings = None, []
    if "metrics" in names:
        report = survey(
            repos,
            config,
            now(),
            baseline=None,
            coverage=list(coverage),
            skipped=[],
            snapshots=NO_SNAPSHOTS,
            with_tables=False,
        )
        metrics, findings = report.metrics, report.findings
    elif "findings" in names:
        findings = judge(repos, config).findings
    else:
        for _ in repos:
            pass
    return Database(tables.finish(metrics, findings, None), files, config.query)


def noting_files(views: Iterable[RepoView], files: list[InstanceFile]) -> Iterator[RepoView]:
    """Pass the views on, and add the instances file of each to `files`."""
    for repo in views:
        if file := instance_file(repo):
            files.append(file)
        yield repo
