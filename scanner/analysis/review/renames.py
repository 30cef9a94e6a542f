"""A finding about an object goes with it when a `moved` block gives it a new address."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from scanner.analysis.changes.model import Change
from scanner.analysis.findings.model import Finding
from scanner.analysis.findings.undecided import without_keys


def without_moved(
    gone: list[Finding], come: list[Finding], changes: Iterable[Change], paths: Mapping[str, str]
) -> tuple[list[Finding], list[Finding]]:
    """Drop each pair that a move explains. `paths` are the new names of directories."""
    moves: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for change in changes:
        if change.action == "move":
            was, now = change.address, change.to or change.address
            moves[change.module].add((without_keys(was), without_keys(now)))
    waiting: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for finding in come:
        waiting[finding.rule, finding.module, without_keys(finding.subject)].append(finding)
    fixed = []
    for finding in gone:
        root = paths.get(finding.module, finding.module)
        subjects = (_moved(finding.subject, *move) for move in sorted(moves[root]))
        twins = (waiting[finding.rule, root, subject] for subject in subjects if subject)
        if found := next(filter(None, twins), None):
            found.pop()
        else:
            fixed.append(finding)
    return fixed, [finding for findings in waiting.values() for finding in findings]


def _moved(subject: str, was: str, now: str) -> str:
    """A subject is an address, after any environment and a colon. Give "" if it stays."""
    environment, colon, address = without_keys(subject).rpartition(":")
    if not f"{address}.".startswith(f"{was}."):
        return ""
    return f"{environment}{colon}{now}{address.removeprefix(was)}"
