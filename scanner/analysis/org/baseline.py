"""What changed between two runs. A repo that one of them lacks is neither better nor worse."""

from collections.abc import Collection

from msgspec import Struct

from scanner.analysis.findings.model import Finding
from scanner.analysis.hygiene import mean_score
from scanner.analysis.org.model import Comparison, RepoSummary, ScoreChange


class Side(Struct, frozen=True):
    repos: list[RepoSummary]
    findings: list[Finding]


def compare(old: Side, new: Side) -> Comparison:
    before = {repo.repo.lower(): repo for repo in old.repos}
    pairs = [(before[name], repo) for repo in new.repos if (name := repo.repo.lower()) in before]
    # Where only one side has details, the other's silence proves nothing.
    alike = {now.repo for then, now in pairs if then.has_details == now.has_details}
    names = {name.lower() for name in alike}
    scores = {
        now.repo: ScoreChange(then.score, now.score)
        for then, now in pairs
        if then.score is not None and now.score is not None
    }
    return Comparison(
        repos=frozenset(alike),
        new=only_in(new.findings, old.findings, names),
        fixed=only_in(old.findings, new.findings, names),
        score=_mean_change(scores.values()) if scores else None,
        repo_scores={name: each for name, each in scores.items() if each.before != each.after},
    )


def only_in(ours: list[Finding], theirs: list[Finding], repos: Collection[str]) -> list[Finding]:
    """`repos` are the ones to compare, in lower case."""
    known = {finding.identity for finding in theirs}
    return [each for each in ours if each.repo.lower() in repos and each.identity not in known]


def _mean_change(changes: Collection[ScoreChange]) -> ScoreChange:
    return ScoreChange(
        mean_score([change.before for change in changes]),
        mean_score([change.after for change in changes]),
    )
