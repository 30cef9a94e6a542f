"""Each owner's share of an org. A directory with two owners counts in full for both."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from scanner.analysis.findings.model import Finding
from scanner.analysis.org.model import Team
from scanner.analysis.repo.hygiene import Tally, Weights, grade, tally
from scanner.analysis.repo.view import RepoView

_Tallies = defaultdict[str, Tally]


class Teams:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._by_org: defaultdict[tuple[str, str], _Tallies] = defaultdict(_no_tallies)
        self._overall: defaultdict[str, _Tallies] = defaultdict(_no_tallies)
        self._repos: Counter[str] = Counter()

    def add(self, repo: RepoView) -> None:
        for owner, modules in repo.directories_by_owner.items():
            self._repos[owner] += 1
            for check, counted in tally(modules, has_roots=bool(repo.roots)).items():
                self._by_org[repo.facts.org, owner][check] += counted
                self._overall[owner][check] += counted

    def scores_by_org(self) -> dict[tuple[str, str], float]:
        return {key: grade(tallies, self._weights).score for key, tallies in self._by_org.items()}

    def with_findings(self, findings: Iterable[Finding]) -> list[Team]:
        found = Counter((owner, each.severity) for each in findings for owner in set(each.owners))
        graded = {owner: grade(tallies, self._weights) for owner, tallies in self._overall.items()}
        teams = [
            Team(
                owner=owner,
                score=graded[owner].score if owner in graded else None,
                repos=self._repos[owner],
                errors=found[owner, "error"],
                warnings=found[owner, "warning"],
                notes=found[owner, "note"],
                checks=graded[owner].checks if owner in graded else [],
            )
            for owner in sorted({*self._repos, *(owner for owner, _ in found)})
        ]
        return sorted(teams, key=lambda team: (-team.errors, -team.warnings, -team.notes))


def _no_tallies() -> _Tallies:
    return defaultdict(Tally)
