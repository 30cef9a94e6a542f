"""Open the repos to judge: the targets that the user named, or else those in the facts."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.impact.model import UnreadRepo
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts.outcomes import Outcome
from scanner.facts.store import OnDuplicate, read_repos
from scanner.repos.checkout import open_checkout, origin_url
from scanner.repos.commit import empty_commit
from scanner.repos.forges.url_access import UrlAccess
from scanner.repos.remote import fetch_commit
from scanner.repos.urls import parse_url
from scanner.scan.cache import attempt
from scanner.scan.layout import is_read
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.remote import ScanJob, head_of, refreshed
from scanner.scan.repo import scan_repo
from scanner.scan.settings import Settings
from scanner.workflows.scan.targets import find_targets
from scanner.workflows.values.code import ScannedCode, committed_code, work_tree_code

_NO_ORIGIN = (
    "its facts don't record both a URL and a commit, so its code can't be fetched. Scan it again "
    "from a URL or a clone, or name its checkout as a TARGET."
)


class Where(NamedTuple):
    """With no `targets`, the facts name the repos."""

    targets: Sequence[str]
    facts: Path
    on_duplicate: OnDuplicate = lambda used, passed_over: None


Judge = Callable[[RepoView, ScannedCode], None]
"""The code can be read only until it returns."""


def visit_repos(
    where: Where, config: Config, is_wanted: Callable[[RepoView], bool], judge: Judge
) -> list[UnreadRepo]:
    """Call `judge` for each repo that `is_wanted`, and give those that could not be read."""
    with ModuleReader(Settings(config), usable_cores()) as reader:
        visitor = _Visitor(config, reader, is_wanted, judge)
        visits = visitor.of_targets(where) if where.targets else visitor.of_facts(where)
        results = [attempt(name, visit) for name, visit in visits]
    return [UnreadRepo(each.repo, each.reason) for each in results if isinstance(each, Outcome)]


class _Visitor(NamedTuple):
    config: Config
    reader: ModuleReader
    is_wanted: Callable[[RepoView], bool]
    judge: Judge

    def of_targets(self, where: Where) -> Iterator[tuple[str, Callable[[], None]]]:
        for name, place, _ in find_targets(where.targets, None, None, self.config):
            if isinstance(place, Path):
                yield name, partial(self._work_tree, name, place)
            else:
                yield name, partial(self._remote, ScanJob(name, place))

    def of_facts(self, where: Where) -> Iterator[tuple[str, Callable[[], None]]]:
        for repo in read_repos([where.facts], on_duplicate=where.on_duplicate):
            if self.is_wanted(RepoView(repo, {})):
                url = repo.details.origin if repo.details else ""
                job = ScanJob(
                    repo.repo, url, repo.commit, repo.commit, repo.topics, repo.properties
                )
                yield repo.repo, partial(self._remote, job)

    def _work_tree(self, name: str, path: Path) -> None:
        checkout = open_checkout(path, self.config.scan.timeout_seconds)
        origin = origin_url(path.resolve(), self.config.scan.timeout_seconds)
        dialect = self.reader.settings.dialect(origin)
        repo = RepoView(scan_repo(name, checkout, self.reader, dialect=dialect), {})
        if self.is_wanted(repo):
            self.judge(repo, work_tree_code(checkout, self.reader.settings, None))

    def _remote(self, job: ScanJob) -> None:
        """It is scanned again, so that its facts and its code agree."""
        if not job.url or job.commit == "":
            raise InputError(_NO_ORIGIN)
        settings, access = self.reader.settings, UrlAccess(self.config).to(job.url)
        job = replace(job, commit=head_of(job, access))
        with contextlib.ExitStack() as open:
            commit = empty_commit()
            if job.commit:
                fetching = fetch_commit(parse_url(job.url), job.ref, job.commit, access)
                commit = open.enter_context(fetching)
                commit.prefetch(lambda path: is_read(path, settings))
            facts = scan_repo(job.name, commit, self.reader, dialect=settings.dialect(job.url))
            repo = RepoView(refreshed(facts, job, settings), {})
            if self.is_wanted(repo):
                self.judge(repo, committed_code(commit, settings))
