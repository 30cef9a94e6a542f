"""Make the rows of a report for one root, with the settings that judge them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from scanner.analysis.changes.addresses.tree import NotAnalysable
from scanner.analysis.changes.model import Action, Change, Engine
from scanner.analysis.changes.stateful_types import stateful_test
from scanner.analysis.findings.model import Severity
from scanner.analysis.repo.places import Place
from scanner.config.model import DiffConfig
from scanner.terraform.addresses import Address, Keys, spell_in_hcl

READ_PLAN = "Run a plan to see the effect."
GIVE_VALUES = "Name the root's variable files under [[environments]] in the config."


@dataclass(frozen=True)
class RootReporter:
    repo: str
    path: str
    engine: Engine
    is_stateful: Callable[[str], bool]
    replaces: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What the config adds to the replacement table."""
    environment: str | None = None
    is_secret: Callable[[str], bool] = lambda _: False
    """Whether an instance's key must not be shown."""

    def spell_all(self, addresses: Iterable[Address]) -> list[str] | None:
        """Write out some addresses, or give None if any of their keys is unknown or is a secret."""
        listed = list(dict.fromkeys(addresses))
        keys = {step.key for address in listed for step in address}
        if any(
            isinstance(key, Keys) or (isinstance(key, str) and self.is_secret(key)) for key in keys
        ):
            return None
        return [spell_in_hcl(address) for address in listed]

    def not_analysed(self, error: NotAnalysable) -> Change:
        reason = str(error).removesuffix(".")
        message = f"{reason[0].upper()}{reason[1:]}."
        return self.change("not_analysed", "warning", "", error.place, message, READ_PLAN)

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
            environment=self.environment,
        )


def reporter_for(config: DiffConfig, repo: str = "", path: str = "") -> RootReporter:
    return RootReporter(
        repo, path, config.engine, stateful_test(config.stateful_types), config.replaces
    )
