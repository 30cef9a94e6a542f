"""Bring the facts of whole orgs up to date, and report what became of each repo."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from msgspec import structs

from scanner.config.model import Config, ForgeKind, RepoFilter
from scanner.errors import Exit, InputError
from scanner.facts.clock import timestamp
from scanner.facts.meta import read_runs, write_run
from scanner.facts.outcomes import Outcome
from scanner.facts.runs import RUN_VERSION, RepoRun, RunReport, Status
from scanner.facts.store import facts_path
from scanner.repos.forges.connect import connect
from scanner.repos.forges.model import ListedRepo
from scanner.runtime.extras import require
from scanner.scan.cache import Done
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.run import run_all
from scanner.scan.settings import Settings
from scanner.workflows.org import prune
from scanner.workflows.org.claims import dropped
from scanner.workflows.org.discovery import DiscoveredRepos, RepoSelection, discover
from scanner.workflows.org.fetching import Updater
from scanner.workflows.org.properties import UnlistedProperties
from scanner.workflows.values.request import ValuesRequest

if TYPE_CHECKING:
    from scanner.workflows.org.cluster import Cluster

# Enough to keep the parsers fed, and far below the 100 requests at once that GitHub allows.
_FETCHES_PER_JOB = 4
_MOST_FETCHES = 16


class OrgOptions(NamedTuple):
    """`forge` is None for a list of URLs."""

    forge: ForgeKind | None
    out: Path
    selection: RepoSelection
    jobs: int | None
    use_cache: bool
    prune: bool
    scheduler: str | None
    values: ValuesRequest | None


class OrgRun:
    """Call `discover`, then `scan` and `finish` for each plan. Only those two write."""

    def __init__(self, options: OrgOptions, config: Config, warn: Callable[[str], None]) -> None:
        _check(options)
        self._options = options
        self._config = config
        self._warn = warn
        self._values = options.values.recorder(config) if options.values else None
        self._forge = connect(options.forge, config, warn)
        self._jobs = options.jobs or usable_cores()
        self._open = ExitStack()
        self._reader = self._open.enter_context(ModuleReader(Settings(config), self._jobs))
        self._cluster: Cluster | None = None
        self._plans: list[DiscoveredRepos] = []
        self._statuses: dict[str, Status] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def discover(self, orgs: Sequence[str]) -> list[DiscoveredRepos]:
        self._plans = discover(orgs, self._options.selection, self._forge)
        for plan in self._plans:
            for warning in plan.listing.warnings:
                self._warn(warning)
        return self._plans

    def scan(self, plan: DiscoveredRepos) -> Iterator[Outcome]:
        """A repo that fails is an outcome. Facts that can't be written end the run."""
        options, cluster = self._options, self._connected()
        heads = self._forge.heads(plan.wanted)
        unlisted = UnlistedProperties(plan, self._forge, options.out, options.use_cache)
        updater = Updater(
            options.out, options.use_cache, heads, unlisted, self._forge, self._reader, self._values
        )
        if cluster is None:
            yield from self._run_all(updater.update, plan)
            return
        stale = []
        for checked in self._run_all(updater.check, plan):
            if isinstance(checked, Outcome):
                yield checked
            else:
                stale.append(checked)
        for job, result in cluster.scan(stale):
            yield updater.keep(job, result)

    def _run_all(self, step: Callable[[ListedRepo], Done], plan: DiscoveredRepos) -> Iterator[Done]:
        """Leaving the run stops the threads, even if it is the caller that was interrupted."""
        threads = min(_FETCHES_PER_JOB * self._jobs, _MOST_FETCHES)
        return self._open.enter_context(closing(run_all(step, plan.wanted, threads)))

    def _connected(self) -> "Cluster | None":
        if self._cluster is None and self._options.scheduler is not None:
            from scanner.workflows.org.cluster import Cluster

            self._cluster = Cluster(self._options.scheduler, self._config, self._options.values)
            self._open.callback(self._cluster.close)
        return self._cluster

    def would_prune(self, plan: DiscoveredRepos) -> list[str]:
        """Give what would go if every scan worked."""
        return sorted(self._outdated(plan, awaited=()).values())

    def _outdated(self, plan: DiscoveredRepos, awaited: Iterable[str]) -> dict[Path, str]:
        if not self._options.prune or plan.refused:
            return {}
        unlisted_orgs = (each.listing.org for each in self._plans if each.listing.error)
        out = self._options.out
        pruner = prune.Pruner(out, self._forge, plan.listing, _reports(out), awaited, unlisted_orgs)
        return pruner.outdated(self._warn)

    def _awaited(self) -> Iterator[str]:
        """Give the repos that failed, and those of later orgs that have no facts yet."""
        for repo in (repo for plan in self._plans for repo in plan.wanted):
            status = self._statuses.get(repo.name)
            path = facts_path(self._options.out, repo.name)
            if status == "failed" or (status is None and not os.path.isfile(path)):
                yield repo.name

    def finish(self, plan: DiscoveredRepos, outcomes: Sequence[Outcome]) -> RunReport:
        out = self._options.out
        self._statuses |= {outcome.repo: outcome.status for outcome in outcomes}
        earlier = [each for each in _reports(out) if each.org.lower() == plan.listing.org.lower()]
        outdated = self._outdated(plan, self._awaited())
        for path in outdated:
            prune.remove(path)
        has_private = plan.listing.has_private
        if has_private is None:
            has_private = any(report.has_private for report in earlier)
        report = _report(plan, outcomes, sorted(outdated.values()), has_private)
        if self._forge.holds == "listed":
            report = structs.replace(report, dropped=dropped(plan.listing, earlier, out))
        # A mistyped org must not stay in the dashboard, but a known one must show that it failed.
        if not plan.unlisted or earlier:
            write_run(out, report)
            prune.sweep(out)
        return report

    def exit_code(self, strict: bool) -> Exit:
        if all(plan.refused for plan in self._plans):
            return Exit.BAD_INPUT
        statuses = set(self._statuses.values())
        too_many_failed = "failed" in statuses and (strict or len(statuses) == 1)
        if too_many_failed or any(plan.listing.error for plan in self._plans):
            return Exit.INCOMPLETE
        return Exit.DONE


def _check(options: OrgOptions) -> None:
    timestamp()  # A bad SOURCE_DATE_EPOCH is the user's mistake, not each repo's failure.
    if options.out.exists() and not options.out.is_dir():
        raise InputError(f"{options.out} is not a directory. Choose another --out.")
    if options.scheduler is not None and not options.scheduler.strip():
        raise InputError("--scheduler is empty. Give an address such as tcp://HOST:8786.")
    if options.scheduler is not None:
        require("distributed", "cluster")  # Before the listing, which can take minutes.
    if options.selection.flags.properties and options.forge != "github":
        raise InputError(
            "--property works only with GitHub, as other forges have no custom properties. "
            "Remove it."
        )
    if options.selection.flags.topics and options.forge is None:
        raise InputError("--topic can't be used with --from: a URL has no topics. Use --name.")
    if options.prune and options.selection != RepoSelection(RepoFilter(), shard=None):
        raise InputError(
            "--prune can't be used with --name, --topic, --property or --shard. "
            "Prune in a run over the whole org."
        )


def _report(
    plan: DiscoveredRepos, outcomes: Sequence[Outcome], pruned: list[str], has_private: bool
) -> RunReport:
    repos = [RepoRun(repo=each.repo, status=each.status, reason=each.reason) for each in outcomes]
    return RunReport(
        schema_version=RUN_VERSION,
        org=plan.listing.org,
        started_at=plan.started_at,
        finished_at=timestamp(),
        repos=sorted([*repos, *plan.filtered], key=lambda run: run.repo.lower()),
        shard=plan.shard,
        listing_error=plan.listing.error,
        pruned=pruned,
        has_private=has_private,
    )


def _reports(out: Path) -> list[RunReport]:
    return list(read_runs([out], on_invalid=lambda path, error: None))
