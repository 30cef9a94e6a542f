"""The answer of `impact` for a provider."""

from typing import Literal

from msgspec import Struct

from scanner.analysis.findings.model import Severity
from scanner.analysis.impact.model import UnreadRepo

PROVIDER_IMPACT_VERSION = 1

RootVerdict = Literal["breaks", "unknown", "unchanged"]
Kind = Literal["type", "argument", "attribute", "constraint", "lock", "module", "schema"]


class Obstacle(Struct, frozen=True):
    """One place that stands in the way of the version, or that can't be judged.

    `subject` is what `message` is about, such as `aws_api_gateway_deployment.stage_name`.
    If the place is in a remote module, `inside` names it, and `file` and `line` are those of the
    call that leads there.
    """

    kind: Kind
    subject: str
    message: str
    fix: str
    file: str
    line: int
    inside: str | None = None


class RootImpact(Struct, frozen=True, kw_only=True):
    """A root, a Terragrunt unit, or a module that neither calls, with all the modules below it.

    `problems` make it `breaks`, and else `unknowns` make it `unknown`. `blockers` are the
    constraints and locks that rule the version out. They have no part in the verdict.
    """

    repo: str
    module: str
    owners: list[str]
    verdict: RootVerdict
    problems: list[Obstacle]
    unknowns: list[Obstacle]
    blockers: list[Obstacle]


class ProviderImpact(Struct, frozen=True, kw_only=True):
    """What another version of a provider does to each root that uses it, or may use it."""

    schema_version: int
    provider: str
    to: str
    roots: list[RootImpact]
    unread_repos: list[UnreadRepo]

    @property
    def severities(self) -> list[Severity]:
        """What a gate counts."""
        by_verdict: dict[RootVerdict, Severity] = {"breaks": "error", "unknown": "warning"}
        return [
            by_verdict.get(root.verdict, "note")
            for root in self.roots
            if root.verdict in by_verdict or root.blockers
        ]
