"""What changed between two runs. A repo that one of them lacks is neither better nor worse."""

from collections.abc import Collection

from msgspec import Struct

from scanner.analysis.findings.model import Finding, Identity
from scanner.analysis.findings.sight import Sight
from scanner.analysis.hygiene import mean_score
from scanner.analysis.org.model import Comparison, RepoSummary, ScoreChange


class Side(Struct, frozen=True):
    repos: list[RepoSummary]
    findings: list[Finding]
    sights: dict[str, Sight]
    """By repo, in lower case."""


def compare(old: Side, new: Side) -> Comparison:
    before = {repo.repo.lower(): repo for repo in old.repos}
    pairs = [(before[name], repo) for repo in new.repos if (name := repo.repo.lower()) in before]
    is_new = _absence(new.findings, old)
    is_fixed = _absence(old.findings, new)
    scores = {
        now.repo: ScoreChange(then.score, now.score)
        for then, now in pairs
        if then.score is not None and now.score is not None
    }
    return Comparison(
        repos=frozenset(now.repo for _, now in pairs),
        new=[each for each in new.findings if is_new.get(each.identity)],
        fixed=[each for each in old.findings if is_fixed.get(each.identity)],
        is_new=is_new,
        score=_mean_change(scores.values()) if scores else None,
        repo_scores={name: each for name, each in scores.items() if each.before != each.after},
    )


def _absence(findings: list[Finding], other: Side) -> dict[Identity, bool]:
    """Say whether the other side lacks each finding, of those that its facts could show."""
    known = {finding.identity for finding in other.findings}
    return {
        each.identity: each.identity not in known
        for each in findings
        if (sight := other.sights.get(each.repo.lower()))
        if each.identity in known or sight.could_show(each.rule, each.module)
    }


def _mean_change(changes: Collection[ScoreChange]) -> ScoreChange:
    return ScoreChange(
        mean_score([change.before for change in changes]),
        mean_score([change.after for change in changes]),
    )
