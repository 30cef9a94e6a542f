"""The answer of `impact` for a module."""

from typing import Literal, get_args

from msgspec import Struct

from scanner.analysis.changes.model import Change
from scanner.analysis.findings.model import Severity

IMPACT_VERSION = 1

Verdict = Literal["breaks", "destroys", "unknown", "changes", "unchanged"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""The worst comes first."""


class NewProblem(Struct, frozen=True):
    """An error that Terraform reports with the new version, and not with the present one."""

    address: str
    message: str
    file: str | None
    line: int | None
    fix: str


class CallImpact(Struct, frozen=True, kw_only=True):
    """One call in one environment of the root `module`, if it alone gets the new version.

    `address` is empty for the source of a Terragrunt unit. If the call is inside another remote
    module, `is_in_repo` is false, and `file` and `line` are those of the call that leads there.
    """

    repo: str
    module: str
    environment: str | None
    address: str
    version: str
    owners: list[str]
    file: str | None
    line: int | None
    verdict: Verdict
    changes: list[Change]
    problems: list[NewProblem]
    is_in_repo: bool


class UnreadRepo(Struct, frozen=True):
    repo: str
    reason: str


class Impact(Struct, frozen=True, kw_only=True):
    """What another version of a module does to each of its calls.

    There may be more calls: in `unread_repos`, and inside the remote `unread_modules`.
    `is_replaced` says that a replacement stood in for the version that calls have today.
    If there is no call, `similar` are the addresses that may have been meant.
    """

    schema_version: int
    source: str
    to: str
    calls: list[CallImpact]
    unread_repos: list[UnreadRepo]
    unread_modules: list[str]
    is_replaced: bool
    similar: list[str]

    @property
    def severities(self) -> list[Severity]:
        """What a gate counts. A call that can't be judged is at least a warning."""
        found = [change.severity for call in self.calls for change in call.changes]
        floors: dict[Verdict, Severity] = {"breaks": "error", "unknown": "warning"}
        return found + [floors[call.verdict] for call in self.calls if call.verdict in floors]
