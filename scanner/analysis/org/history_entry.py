"""Reduce an org report to the numbers that a history keeps."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date

from scanner.analysis.org.history import Checked, Entry, Numbers
from scanner.analysis.org.model import OrgReport, Team, Totals


def entry_of(report: OrgReport, day: date) -> Entry:
    """A repo counts if it has Terraform or a finding."""
    found = Counter((each.repo, each.severity) for each in report.findings)
    with_findings = {repo for repo, _ in found}
    repos = [each for each in report.repos if each.score is not None or each.repo in with_findings]
    owned: defaultdict[str, set[str]] = defaultdict(set)
    for repo in repos:
        for owner in repo.directory_owners:
            owned[owner].add(repo.repo)
    for finding in report.findings:
        for owner in finding.owners:
            owned[owner].add(finding.repo)

    def checked(names: Collection[str]) -> Checked:
        ran = Counter(rule for name in names for rule in report.checked.get(name, ()))
        for rule in report.blind_rules:  # It passes for checked where it has nothing to look at.
            del ran[rule]
        missed = ((rule, len(names) - count) for rule, count in ran.items() if count < len(names))
        return Checked(tuple(sorted(ran)), tuple(sorted(missed)))

    def summed(of: Totals | Team, names: Collection[str]) -> Numbers:
        return Numbers(of.score, of.errors, of.warnings, of.notes, len(names), checked(names))

    return Entry(
        day,
        org=summed(report.totals, [each.repo for each in repos]),
        teams={team.owner: summed(team, owned[team.owner]) for team in report.teams},
        repos={
            each.repo.lower(): Numbers(
                each.score,
                errors=found[each.repo, "error"],
                warnings=found[each.repo, "warning"],
                notes=found[each.repo, "note"],
                repos=1,
                checked=checked([each.repo]),
            )
            for each in repos
        },
    )
