"""Each owner's share of an org. A directory with two owners counts in full for both."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from scanner.analysis.findings.model import Finding
from scanner.analysis.org.model import Team
from scanner.analysis.repo.hygiene import Check, Tally, Weights, grade, tally
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.view import RepoView

_Tallies = defaultdict[str, Tally]


class Teams:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._by_org: defaultdict[tuple[str, str], _Tallies] = defaultdict(_no_tallies)
        self._overall: defaultdict[str, _Tallies] = defaultdict(_no_tallies)
        self._repos: Counter[str] = Counter()
        self._modules: Counter[str] = Counter()

    def add(self, repo: RepoView) -> None:
        owned = defaultdict(list)
        for module in repo.directories:
            for owner in set(repo.owners_of(module)):
                owned[owner].append(module)
        for owner, modules in owned.items():
            self._repos[owner] += 1
            self._modules[owner] += sum(not is_unit(module) for module in modules)
            for check, counted in tally(modules, has_roots=bool(repo.roots)).items():
                self._by_org[repo.facts.org, owner][check] += counted
                self._overall[owner][check] += counted

    def scores_by_org(self) -> dict[tuple[str, str], float]:
        return {key: grade(tallies, self._weights).score for key, tallies in self._by_org.items()}

    def with_findings(self, findings: Iterable[Finding]) -> list[Team]:
        found = Counter((owner, each.severity) for each in findings for owner in set(each.owners))
        teams = [
            Team(
                owner=owner,
                score=self._score(owner),
                repos=self._repos[owner],
                modules=self._modules[owner],
                errors=found[owner, "error"],
                warnings=found[owner, "warning"],
                notes=found[owner, "note"],
                checks=self._checks(owner),
            )
            for owner in sorted({*self._repos, *(owner for owner, _ in found)})
        ]
        return sorted(teams, key=lambda team: (-team.errors, -team.warnings, -team.notes))

    def _score(self, owner: str) -> float | None:
        return grade(self._overall[owner], self._weights).score if owner in self._overall else None

    def _checks(self, owner: str) -> list[Check]:
        return grade(self._overall[owner], self._weights).checks if owner in self._overall else []


def _no_tallies() -> _Tallies:
    return defaultdict(Tally)
