"""Scan the repos that the user named, and store their facts."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scanner.config.forge_sites import host_of
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts import store
from scanner.facts.clock import timestamp
from scanner.facts.model import Repo
from scanner.facts.outcomes import Outcome
from scanner.repos.checkout import open_checkout, origin_url
from scanner.repos.commit import open_commit
from scanner.repos.forges.url_access import UrlAccess
from scanner.repos.names import name_from_url
from scanner.repos.remote import remote_commit_before
from scanner.repos.snapshot import Snapshot
from scanner.repos.urls import parse_url
from scanner.scan.cache import attempt, cached, keep, update
from scanner.scan.last_scanned import LastScanned
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.remote import Scan, ScanJob, as_of, with_origin
from scanner.scan.repo import OnProgress, scan_repo
from scanner.scan.run import run_all
from scanner.scan.settings import Settings
from scanner.scan.skipped_roots import skipped_roots_warning
from scanner.scan.whole_repos import WholeRepos, small_checkouts
from scanner.workflows.scan.at_date import local_commit_before, not_begun
from scanner.workflows.scan.targets import ScanTarget, shown_place
from scanner.workflows.values.request import ValuesRequest

if TYPE_CHECKING:
    from scanner.workflows.values.recorder import Recorder

# Below this, threads save too little waiting for git to make up for ruling out `fork`.
_TARGETS_BEFORE_THREADS = 24
_FETCHES_PER_JOB = 2


class ScanOptions(NamedTuple):
    out: Path
    jobs: int | None
    use_cache: bool
    values: ValuesRequest | None
    at: datetime | None = None
    is_named: bool = False
    """The user chose the name, and so knows whose facts are replaced."""


def scan(
    targets: Sequence[ScanTarget],
    options: ScanOptions,
    config: Config,
    on_progress: Callable[[str, float], None],
) -> Iterator[Outcome]:
    timestamp()  # A bad SOURCE_DATE_EPOCH is the user's mistake, not each target's failure.
    if options.out.exists() and not options.out.is_dir():
        raise InputError(f"{options.out} is not a directory. Choose another --out.")
    jobs = options.jobs or usable_cores()
    values = options.values.recorder(config) if options.values else None
    with ModuleReader(Settings(config), jobs) as reader:
        scanner = _Scanner(
            options.out, options.use_cache, options.at, config, reader, values, on_progress
        )
        last = LastScanned()
        sources = {}
        for target in targets:  # Before any scan: a file that is not there has no earlier source.
            path = store.facts_path(options.out, target.name)
            sources[target.name.lower()] = path, scanner.source_of(target), last.source_of(path)
        try:
            with closing(_outcomes(scanner, targets, jobs)) as outcomes:
                for outcome in outcomes:
                    path, source, earlier = sources[outcome.repo.lower()]
                    is_stored = outcome.status not in ("failed", "filtered")
                    if is_stored:
                        last.note(path, source)
                    if is_stored and not options.is_named and earlier not in (None, source):
                        yield _warned_of_replacing(outcome, path, earlier, source)
                    else:
                        yield outcome
        finally:
            last.save()


def _warned_of_replacing(outcome: Outcome, path: Path, earlier: str | None, source: str) -> Outcome:
    """The facts took the place of those of another source that has the same name."""
    warning = (
        f"{path} held the facts from {earlier}, and now holds those from {source}.\n"
        "To keep both, scan each with a name of its own: --repo ORG/NAME."
    )
    return outcome._replace(reason=f"{warning}\n{outcome.reason}".strip())


def _outcomes(
    scanner: "_Scanner", targets: Sequence[ScanTarget], jobs: int
) -> Generator[Outcome, None, None]:
    places = [target.place for target in targets if isinstance(target.place, Path)]
    # Fetches, and the modules that values need, are shared through this process.
    may_hand_over = len(places) == len(targets) and scanner.values is None
    workers = scanner.reader.workers
    if not (may_hand_over and (small := small_checkouts(places, workers.count + 1))):
        return run_all(scanner.scan, targets, _threads(targets, jobs))
    alone = partial(_scan_alone, scanner.out, scanner.use_cache, scanner.at, scanner.config)
    repos = WholeRepos(workers, [partial(alone, target) for target in targets], small)
    return repos.outcomes(lambda position: scanner.scan(targets[position]))


def _scan_alone(
    out: Path, use_cache: bool, at: datetime | None, config: Config, target: ScanTarget
) -> Outcome:
    """Run in a worker, which has no workers of its own and shows no progress."""
    reader = ModuleReader(Settings(config), jobs=1)
    return _Scanner(out, use_cache, at, config, reader, None, lambda *_: None).scan(target)


class _Scanner(NamedTuple):
    out: Path
    use_cache: bool
    at: datetime | None
    config: Config
    reader: ModuleReader
    values: "Recorder | None"
    on_progress: Callable[[str, float], None]

    def source_of(self, target: ScanTarget) -> str:
        """Give what the name leaves out: a repo's host, or else where its directory is."""
        place = target.place
        url = place if isinstance(place, str) else self._origin(place)
        if name_from_url(url) and (host := host_of(url)):
            return host
        return shown_place(place.resolve() if isinstance(place, Path) else place)

    def scan(self, target: ScanTarget) -> Outcome:
        if at := self.at:
            return attempt(target.name, lambda: self._past(target, at))
        return self._target(target)

    def _past(self, target: ScanTarget, at: datetime) -> Outcome:
        name, place, ref = target
        if isinstance(place, str):
            access = UrlAccess(self.config).to(place)
            commit = remote_commit_before(parse_url(place), ref, at, access)
        else:
            commit = local_commit_before(place, ref, at, self.config.scan.timeout_seconds)
        return (
            self._target(ScanTarget(name, place, commit))
            if commit
            else not_begun(self.out, name, at)
        )

    def _target(self, target: ScanTarget) -> Outcome:
        name, place, ref = target
        advance = partial(self.on_progress, name)
        if isinstance(place, str):
            job = ScanJob(name, place, ref, at=self.at)
            access = UrlAccess(self.config).to(place)
            return update(job, self.out, access, self.reader, self.values, self.use_cache, advance)
        if ref:
            return attempt(name, lambda: self._commit(name, place, ref, advance))
        return attempt(name, lambda: self._work_tree(name, place, advance))

    def _work_tree(self, name: str, path: Path, advance: OnProgress) -> Outcome:
        checkout = open_checkout(path, self.config.scan.timeout_seconds)
        repo, warning = self._facts(name, path, checkout, advance)
        instances = None
        if values := self.values:
            code = values.code_in(checkout, self.out)
            if not (self.use_cache and values.is_stored(self.out, repo, code)):
                instances = values.of_code(repo, code, advance)
        warning = f"{checkout.warning}\n{warning}".strip()
        return keep(self.out, Scan(repo, instances), bool(values), fetched=True, warning=warning)

    def _commit(self, name: str, path: Path, ref: str, advance: OnProgress) -> Outcome:
        commit, values = open_commit(path, ref, self.config.scan.timeout_seconds), self.values
        job, settings = ScanJob(name, self._origin(path), at=self.at), self.reader.settings
        may_be_stored = self.use_cache and not commit.is_subdirectory
        if may_be_stored and (stored := cached(self.out, job, commit.commit, settings, values)):
            return keep(self.out, stored, bool(values), fetched=False)
        repo, warning = self._facts(name, path, commit, advance)
        scan = Scan(repo, values.of_commit(repo, commit, advance) if values else None)
        return keep(self.out, scan, bool(values), fetched=True, warning=warning)

    def _facts(
        self, name: str, path: Path, snapshot: Snapshot, advance: OnProgress
    ) -> tuple[Repo, str]:
        """Give a warning too. Expanding takes far longer, so with values it shows the progress."""
        miscased: list[str] = []
        on_progress = None if self.values else advance
        dialect = self.reader.settings.dialect(self._origin(path))
        repo = scan_repo(
            name, snapshot, self.reader, on_progress, on_miscased=miscased.extend, dialect=dialect
        )
        skipped = skipped_roots_warning(repo, snapshot.tree, self.reader.settings)
        warning = f"{_case_warning(miscased)}\n{skipped}".strip()
        return as_of(with_origin(repo, self._origin(path)), self.at), warning

    def _origin(self, path: Path) -> str:
        return origin_url(path.resolve(), self.config.scan.timeout_seconds)


def _case_warning(paths: Sequence[str]) -> str:
    if not paths:
        return ""
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if paths[3:] else "")
    return (
        f"Not read because of letter case: {shown}.\n"
        "Terraform reads only .tf in lower case, and GitHub only CODEOWNERS in capitals."
    )


def _threads(targets: Sequence[ScanTarget], jobs: int) -> int:
    if jobs > 1 and any(isinstance(target.place, str) for target in targets):
        return jobs * _FETCHES_PER_JOB
    return jobs if len(targets) > _TARGETS_BEFORE_THREADS else 1
