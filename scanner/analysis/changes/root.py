"""The root that changes are reported for, and how they are judged."""

from collections.abc import Callable
from dataclasses import dataclass

from scanner.analysis.changes.model import Action, Change, Engine
from scanner.analysis.findings.model import Severity
from scanner.analysis.places import Place


@dataclass(frozen=True)
class Root:
    repo: str
    path: str
    engine: Engine
    is_stateful: Callable[[str], bool]

    def change(
        self,
        action: Action,
        severity: Severity,
        address: str,
        place: Place,
        message: str,
        fix: str = "",
        to: str | None = None,
    ) -> Change:
        return Change(
            repo=self.repo,
            module=self.path,
            address=address,
            action=action,
            severity=severity,
            to=to,
            file=place.file,
            line=place.line,
            message=message,
            fix=fix,
        )
