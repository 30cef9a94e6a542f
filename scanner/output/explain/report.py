"""The order of the sections."""

from collections.abc import Iterator

from scanner.analysis.explain.model import Explanation, RepoExplanation
from scanner.analysis.findings.causes import by_cause
from scanner.output.explain import details, first_screen, relations, releases, score, upgrades
from scanner.output.formats.document import DocumentBlock
from scanner.output.parts.uncounted_findings import (
    accepted_blocks,
    asks_for_releases,
    not_checked_blocks,
)

_MOST_ROWS = 10


def explain_document(
    explanation: Explanation, everything: bool, with_accepted: bool = False
) -> Iterator[DocumentBlock]:
    for repo in explanation.repos:
        yield from _sections(repo, everything, with_accepted)


def _sections(
    repo: RepoExplanation, everything: bool, with_accepted: bool
) -> Iterator[DocumentBlock]:
    """The long lists come last, so that Markdown cut to size loses only them."""
    limit = None if everything else _MOST_ROWS
    causes = by_cause(repo.findings)
    yield from first_screen.overview(repo)
    if repo.focus:
        yield from relations.focus(repo.focus, limit)
        yield from details.environments(repo, limit)
    yield from first_screen.not_known(repo, everything)
    yield from first_screen.biggest_problems(repo, causes)
    yield from first_screen.unreached_count(repo)
    if with_accepted or (everything and repo.accepted):
        yield from accepted_blocks(repo.accepted, None, with_repo=False)
    elif repo.accepted:
        yield first_screen.accepted_count(repo)
    yield from first_screen.backends(repo)
    yield from first_screen.versions(repo.several_versions, everything)
    yield from not_checked_blocks(repo.not_checked, with_repos=False)
    if repo.context:
        yield from relations.context(repo.context, limit)
    if not asks_for_releases(repo.not_checked):
        yield from releases.versions_in_use(repo, limit)
    yield from upgrades.provider_upgrades(repo.upgrades, limit)
    yield from score.score(repo, everything)
    if everything:
        yield from details.every_finding(causes)
    yield from details.diagnostics(repo.diagnostics, limit)
    yield from details.roots(repo.roots, limit)
    yield from details.units(repo.units, limit)
    if not repo.focus:
        yield from details.calls(repo.module_calls, limit)
    if everything:
        yield from score.every_failure(repo)
