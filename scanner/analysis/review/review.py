"""Compare repos one at a time, keeping only what the report needs."""

from collections.abc import Iterable

from msgspec.structs import replace

from scanner.analysis.changes.compare import Evaluate, compare_repo
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.report import DIFF_VERSION, Diff, FindingChanges, Repos, sort_changes
from scanner.analysis.changes.reporter import reporter_for
from scanner.analysis.findings.engine import in_order, repo_findings, shared_state_findings
from scanner.analysis.findings.house_rules import HouseCheck
from scanner.analysis.findings.model import Finding, NotChecked
from scanner.analysis.findings.visibility import Visibility, presumed_claims, visibility_of
from scanner.analysis.repo.places import path_and_parents
from scanner.analysis.repo.states import StateClaim, state_claims
from scanner.analysis.repo.view import RepoView
from scanner.analysis.review.renames import renamed_environments, without_moved, without_renamed
from scanner.analysis.review.unmatched_findings import (
    MovedDirectories,
    moved_directories,
    unmatched,
)
from scanner.config.model import Config

_UNLOCKED = "state-unlocked"


class Review:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._reporter = reporter_for(config.diff)
        self._repos = Repos([], [], [])
        self._changes: list[Change] = []
        self._findings = FindingChanges([], [])
        self._old_claims: list[StateClaim] = []
        self._new_claims: list[StateClaim] = []
        self._moves: MovedDirectories = {}
        self._not_checked: dict[tuple[str, str], NotChecked] = {}
        self._undecided = 0

    def add(
        self, old: RepoView | None, new: RepoView | None, evaluate: Evaluate | None = None
    ) -> None:
        """Take a repo's two sides, which must have one name."""
        if old and new:
            self._compare(old, new, evaluate)
        elif lone := old or new:
            (self._repos.only_old if old else self._repos.only_new).append(lone.facts.repo)
            claims = state_claims(lone)  # On both sides, so that they change no other finding.
            self._old_claims += claims
            self._new_claims += claims

    def add_house_rules(
        self, old: RepoView, new: RepoView, before: HouseCheck, after: HouseCheck
    ) -> None:
        """Take what the rules found on each side of a repo that was added."""
        name = new.facts.repo
        forward = {was: now for (repo, was), now in self._moves.items() if repo == name.lower()}
        back = {now: was for was, now in forward.items()}
        changes = (each for each in self._changes if each.repo == name)
        gone, come = unmatched(before.findings, after.findings, self._moves)
        gone, come = without_renamed(gone, come, renamed_environments(old, new, forward), forward)
        gone, come = without_moved(gone, come, changes, forward)
        gone = [
            each
            for each in gone
            if after.hidden_from(_in_directory(each, forward)) <= before.hidden_from(each)
        ]
        self._undecided += max(side.undecided_in(name).count for side in (before, after))
        self._findings.fixed.extend(
            _visible_on_other_side(_shown_by(gone, after, forward), visibility_of(new), forward)
        )
        self._findings.new.extend(
            _visible_on_other_side(_shown_by(come, before, back), visibility_of(old), back)
        )
        for each in (*before.not_checked, *after.not_checked):
            self._not_checked[each.repo, each.rule] = each

    def result(self) -> Diff:
        config = self._config.findings
        before = shared_state_findings(self._old_claims, config)
        after = shared_state_findings(self._new_claims, config)
        compared = set(self._repos.compared)
        fixed, new = (
            [each for each in side if each.repo in compared]
            for side in unmatched(before, after, self._moves)
        )
        findings = FindingChanges(
            in_order(self._findings.new + new), in_order(self._findings.fixed + fixed)
        )
        changes, not_checked = sort_changes(self._changes), list(self._not_checked.values())
        diff = Diff(DIFF_VERSION, changes, findings, self._repos, not_checked=not_checked)
        return replace(diff, undecided_blocks=self._undecided)

    def _compare(self, old: RepoView, new: RepoView, evaluate: Evaluate | None) -> None:
        self._repos.compared.append(new.facts.repo)
        self._changes += compare_repo(old, new, self._reporter, evaluate)
        moves = moved_directories(old, new)
        self._moves |= moves
        forward = {before: after for (_, before), after in moves.items()}
        back = {after: before for before, after in forward.items()}
        old_sight, new_sight = visibility_of(old), visibility_of(new)
        before, after = state_claims(old), state_claims(new)
        self._old_claims += presumed_claims(after, old_sight, back) + before
        self._new_claims += presumed_claims(before, new_sight, forward) + after
        if may_differ(old, new):
            config = self._config.findings
            gone, come = unmatched(repo_findings(old, config), repo_findings(new, config), moves)
            # A root that moves to another unlocked state has fixed nothing.
            still = {each.module for each in come if each.rule == _UNLOCKED}
            gone = [each for each in gone if each.rule != _UNLOCKED or each.module not in still]
            self._findings.fixed.extend(_visible_on_other_side(gone, new_sight, forward))
            self._findings.new.extend(_visible_on_other_side(come, old_sight, back))


def _visible_on_other_side(
    findings: Iterable[Finding], other: Visibility, paths: dict[str, str]
) -> list[Finding]:
    return [
        each
        for each in findings
        if other.could_show(each.rule, paths.get(each.module, each.module), each.subject)
    ]


def _shown_by(findings: list[Finding], other: HouseCheck, paths: dict[str, str]) -> list[Finding]:
    return [each for each in findings if other.could_show(_in_directory(each, paths))]


def _in_directory(finding: Finding, paths: dict[str, str]) -> Finding:
    return replace(finding, module=paths.get(finding.module, finding.module))


def may_differ(old: RepoView, new: RepoView) -> bool:
    """Whether any finding can have come or gone."""
    if new.values and new.values.header.settings is None:
        return True  # The header does not say all that the instances came from.
    was, now = (
        (side.facts.modules, side.facts.details, side.values and side.values.header)
        for side in (old, new)
    )
    return was != now


def within(diff: Diff, path: str) -> Diff:
    """Keep what is about a root under `path`, or is caused by a file under it."""

    def is_inside(each: Change | Finding) -> bool:
        return path in (".", *path_and_parents(each.module), *path_and_parents(each.file or ""))

    new, fixed = diff.findings.new, diff.findings.fixed
    findings = FindingChanges(list(filter(is_inside, new)), list(filter(is_inside, fixed)))

    def is_under(other: str) -> bool:
        return path in (".", *path_and_parents(other))

    affected = diff.affected and [
        each for each in diff.affected if any(map(is_under, (each.module, *each.because)))
    ]
    return replace(
        diff,
        changes=list(filter(is_inside, diff.changes)),
        findings=findings,
        affected=affected,
        unread=diff.unread and list(filter(is_under, diff.unread)),
    )
