"""What all the modules of one root share while it is expanded."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from scanner.expansion.files import RootFiles
from scanner.expansion.lazy import Lazy, Scheduler
from scanner.expansion.results import FAILED, FoundProblem, Open, Results
from scanner.hcl.parser.nodes import Reference
from scanner.lang.budget import Budget
from scanner.lang.calling import Function
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.functions import BUILT_IN
from scanner.lang.functions.opentofu import OPENTOFU
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY
from scanner.lang.values import Cause, Object, Unknown, Value
from scanner.loader.calls import FindRemote, Located, no_remote_modules

MAX_INSTANCES = 200_000
_MOST_NAMED_IN_CYCLE = 6


class Comparing(NamedTuple):
    """Expand for a comparison, which needs to know all that an unknown depends on."""

    before: Mapping[str, Object] = {}
    """Each instance's arguments in the old code, for `ignore_changes`."""
    doubts_defaults: bool = False
    """Whether the root's variables are unknown where they would take their defaults."""


class ExpansionOptions(NamedTuple):
    workspace: str | None = None
    """With none, `terraform.workspace` is unknown."""
    opentofu: bool = False
    """Whether OpenTofu's additions to the language hold."""
    find_remote: FindRemote = no_remote_modules
    name: str = ""
    """The root's directory, or the unit's."""
    comparing: Comparing | None = None


class RootRun:
    def __init__(self, root: Located, options: ExpansionOptions) -> None:
        self.options = options
        self.budget = Budget()
        self.results = Results(root.module)
        self.scheduler = Scheduler(
            self.budget, partial(_on_cycle, self.results), partial(_on_limit, self.results)
        )
        self.files = RootFiles(
            root.package, root.module.directory, self.budget, self.results.paths_read
        )
        self.functions: Mapping[str, Function] = (
            BUILT_IN | OPENTOFU if options.opentofu else BUILT_IN
        )
        self._constants = _Constants(self.budget, {})
        self._instances = 0

    def constants(self) -> Scope:
        """Give a scope for a default or a .tfvars file, where there are no names or functions."""
        return Scope(self._constants)

    def check_room(self, instances: int) -> None:
        if self._instances + instances > MAX_INSTANCES:
            raise Exhausted(f"the limit of {MAX_INSTANCES:,} instances")

    def count(self, instances: int) -> None:
        """Count instances of a resource or of a module."""
        self.check_room(instances)
        self._instances += instances


def _on_cycle(results: Results, cycle: list[Lazy]) -> Value:
    names = [each.address for each in cycle[1:_MOST_NAMED_IN_CYCLE]]
    if len(cycle) > _MOST_NAMED_IN_CYCLE:
        names.append(f"{len(cycle) - _MOST_NAMED_IN_CYCLE:,} more")
    through = f", through {', '.join(names)}" if names else ""
    clause = f"there is a cycle: it refers to itself{through}"
    results.report(FoundProblem(cycle[0].place, cycle[0].address, clause))
    return FAILED


def _on_limit(results: Results, lazy: Lazy, limit: str) -> Value:
    why = f"which goes past {limit}"
    results.leave_open(
        Open(lazy.address, lazy.place, "it needs", Cause("limit", "an amount of work", why))
    )
    return Unknown(ANY, Cause("limit", lazy.address, why))


class _Constants(Namespace):
    def resolve(self, reference: Reference, scope: Scope) -> tuple[Value, int]:
        raise Invalid("only a constant can stand here. If this is text, put it in quotes")

    def call_missing(self, name: str, arguments: list[Value]) -> Value:
        raise Invalid("only a constant can stand here, and no function can be called")
