"""What changed between two runs. A repo that one of them lacks is neither better nor worse."""

from collections.abc import Collection
from itertools import chain

from msgspec import Struct

from scanner.analysis.findings.engine import shared_state_findings
from scanner.analysis.findings.house_rules import HouseCheck
from scanner.analysis.findings.model import Finding, Identity
from scanner.analysis.findings.visibility import Visibility, presumed_claims
from scanner.analysis.org.model import Comparison, RepoSummary, ScoreChange
from scanner.analysis.repo.hygiene import mean_score
from scanner.analysis.repo.states import StateClaim
from scanner.config.model import FindingsConfig


class RunSummary(Struct, frozen=True):
    repos: list[RepoSummary]
    findings: list[Finding]
    sights: dict[str, Visibility]
    """By repo, in lower case, as `claims` is."""
    claims: dict[str, list[StateClaim]]
    house: HouseCheck


def compare(old: RunSummary, new: RunSummary, config: FindingsConfig) -> Comparison:
    before = {repo.repo.lower(): repo for repo in old.repos}
    pairs = [(before[name], repo) for repo in new.repos if (name := repo.repo.lower()) in before]
    is_new = _absence(new, old, config)
    is_fixed = _absence(old, new, config)
    scores = {
        now.repo: ScoreChange(then.score, now.score)
        for then, now in pairs
        if then.score is not None and now.score is not None
    }
    return Comparison(
        repos=frozenset(now.repo for _, now in pairs),
        new=[each for each in new.findings if is_new.get(each.identity)],
        fixed=[
            each
            for each in old.findings
            if is_fixed.get(each.identity)
            and new.house.hidden_from(each) <= old.house.hidden_from(each)
        ],
        is_new=is_new,
        score=_mean_change(scores.values()) if scores else None,
        repo_scores={name: each for name, each in scores.items() if each.before != each.after},
    )


def _absence(side: RunSummary, other: RunSummary, config: FindingsConfig) -> dict[Identity, bool]:
    """Say whether the other side lacks each finding, of those that its facts could show."""
    known = {finding.identity for finding in other.findings}
    possible = _possibly_shared(side, other, config)
    return {
        each.identity: each.identity not in known
        for each in side.findings
        if (sight := other.sights.get(each.repo.lower()))
        if each.identity in known
        or (
            each.identity not in possible
            and sight.could_show(each.rule, each.module, each.subject)
            and other.house.could_show(each)
        )
    }


def _possibly_shared(side: RunSummary, other: RunSummary, config: FindingsConfig) -> set[Identity]:
    """Give the other side's `state-shared` findings, taking its unread roots to match these."""
    unseen: list[StateClaim] = []
    for repo, claims in side.claims.items():
        sight = other.sights.get(repo)
        unseen += presumed_claims(claims, sight, {}) if sight else claims
    findings = shared_state_findings(chain(unseen, *other.claims.values()), config)
    return {finding.identity for finding in findings}


def _mean_change(changes: Collection[ScoreChange]) -> ScoreChange:
    return ScoreChange(
        mean_score([change.before for change in changes]),
        mean_score([change.after for change in changes]),
    )
