"""A finding, and its severity."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

Identity = tuple[str, str, str, str]


class Finding(Struct, frozen=True, gc=False):
    """One thing to fix. Findings with the same `rule` and `cause` make one row of a report."""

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

    @property
    def identity(self) -> Identity:
        """What stays the same while the code around it is edited."""
        return self.rule, self.repo.lower(), self.module, self.subject


def reaches(severities: Iterable[Severity], threshold: Severity) -> bool:
    """Whether any is `threshold` or worse."""
    return not set(SEVERITIES[: SEVERITIES.index(threshold) + 1]).isdisjoint(severities)
