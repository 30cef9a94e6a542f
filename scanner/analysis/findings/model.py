"""A finding, an accepted finding, and a rule that could not be checked."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

Identity = tuple[str, str, str, str]

NO_VALUES = "No instances are stored. Scan with --values."
NO_RELEASE_SNAPSHOT = "Latest versions are unknown. Run 'tffacts releases'."


class Finding(Struct, frozen=True, gc=False):
    """One thing to fix. Findings with the same `rule` and `cause` make one row of a report.

    `unreached` is true if no root reaches its directory, and null if that is not known.
    """

    rule: str
    severity: Severity
    repo: str
    module: str
    owners: list[str]
    file: str | None
    line: int | None
    subject: str
    message: str
    fix: str
    cause: str
    unreached: bool | None = None

    @property
    def identity(self) -> Identity:
        """What stays the same while the code around it is edited."""
        return self.rule, self.repo.lower(), self.module, self.subject

    @property
    def order(self) -> tuple[bool, int, str, str, str, str]:
        unreached, severity = bool(self.unreached), SEVERITIES.index(self.severity)
        return unreached, severity, self.repo.lower(), self.module, self.rule, self.subject


class Accepted(Struct, frozen=True, gc=False):
    """A finding that an entry of `findings.ignore` accepts. `until` is its last day, if any."""

    finding: Finding
    reason: str
    until: date | None


class NotChecked(Struct, frozen=True, gc=False):
    """A rule that could not run on a repo. Only a house rule makes a gate incomplete."""

    rule: str
    severity: Severity
    repo: str
    reason: str
    is_house_rule: bool


def any_at_least(severities: Iterable[Severity], threshold: Severity) -> bool:
    """Whether any is `threshold` or worse."""
    return not set(SEVERITIES[: SEVERITIES.index(threshold) + 1]).isdisjoint(severities)
