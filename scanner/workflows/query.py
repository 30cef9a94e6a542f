"""Answer SQL about the repos of a facts directory."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from scanner.analysis.metrics.coverage import Coverage, coverage
from scanner.analysis.org.query_result import QUERY_VERSION, QueryResult, Reach
from scanner.analysis.org.survey import judge, survey
from scanner.analysis.org.table_columns import TABLES
from scanner.analysis.org.tables import InstanceFile, Tables, noting_files
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.model import NO_SNAPSHOTS
from scanner.config.model import Config
from scanner.facts.clock import now
from scanner.facts.meta import read_runs
from scanner.facts.store import OnDuplicate
from scanner.query.database import SQL_TYPES, Database, tables_named
from scanner.runtime.extras import require
from scanner.workflows.inputs.repo_views import read_views
from scanner.workflows.inputs.snapshots import load_snapshots


def query(
    sql: str, facts: Path, config: Config, *, snapshots: Path | None, on_duplicate: OnDuplicate
) -> tuple[QueryResult, Reach | None]:
    """Run a query. Say how much was expanded only if the result depends on that."""
    require("duckdb", extra="query")  # Before the time goes into reading facts.
    named = tables_named([sql])
    known = load_snapshots([facts], snapshots, with_providers=bool(named & {"findings", "metrics"}))
    reach = Reach()

    def counted(repo: RepoView) -> RepoView:
        reach.add(repo)
        return repo

    views = map(counted, read_views([facts], config, known, on_duplicate))
    runs = coverage(read_runs([facts], None)) if "metrics" in named else []
    answer = open_database(views, config, [sql], runs).ask(sql)
    rows = [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
    result = QueryResult(QUERY_VERSION, answer.columns, rows)
    return result, reach if answer.tables_read & {"instances", "undecided"} else None


def list_columns() -> QueryResult:
    rows = [
        {"table": table, "column": column, "type": SQL_TYPES[kind]}
        for table, columns in TABLES.items()
        for column, kind in columns.items()
    ]
    return QueryResult(QUERY_VERSION, ["table", "column", "type"], rows)


def open_database(
    views: Iterable[RepoView],
    config: Config,
    queries: Iterable[str] | None = None,
    runs: Sequence[Coverage] = (),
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
            coverage=list(runs),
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
