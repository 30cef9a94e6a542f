"""Expand a root in each of its environments. An error that is not certain becomes undecided."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.expansion.results import Open, Results
from scanner.expansion.run import Comparing
from scanner.expansion.storing import as_stored
from scanner.facts.model import Module
from scanner.facts.values import StoredCall, StoredRoot
from scanner.facts.values_store import ValuesWriter
from scanner.lang.values import Cause
from scanner.terraform.constraints import parse_constraint, satisfiable
from scanner.workflows.expanding.environments import versions_by_environment
from scanner.workflows.expanding.expander import Expander
from scanner.workflows.expanding.root_versions import RootVersion

_MODERN = parse_constraint(">= 1.0", "terraform")


def add_root(writer: ValuesWriter, expander: Expander, root: Module) -> None:
    for environment, results in _runs_of(expander, root.path):
        _doubt_language(root, results)
        stored, instances = as_stored(results, root.path, environment)
        writer.add(_with_own_call(stored, root) if is_unit(root) else stored, instances)


def _with_own_call(stored: StoredRoot, unit: Module) -> StoredRoot:
    """Count a unit's instances under its `source`, which the facts record as a module call."""
    instances, undecided = sum(stored.types.values()), len(stored.undecided)
    own = [StoredCall(unit.path, call.name, 1, instances, undecided) for call in unit.module_calls]
    return replace(stored, calls=[*own, *stored.calls])


def _runs_of(expander: Expander, directory: str) -> Iterator[tuple[str | None, Results]]:
    sides = versions_by_environment(expander, directory)
    for name, side in sides.items():
        results = side.expand(None)
        # Beside named environments, a run with none is only real if it has all its variables.
        if name is not None or len(sides) == 1 or not results.unset:
            _doubt_defaults(side, results)
            yield name, results
    expander.repo.forget(directory)


def _doubt_defaults(side: RootVersion, results: Results) -> None:
    """Whatever gives a required variable its value may override the defaults too.

    A block that fails only with the defaults is then undecided, not wrong.
    """
    if not (results.unset and results.problems):
        return
    sure = side.expand(Comparing(doubts_defaults=True)).problems
    need = "it fails with the root's defaults, which may be overridden along with"
    cause = Cause("variable", f"var.{min(results.unset)}", "which has no value")
    _leave_open(results, sure, need, cause)


def _doubt_language(root: Module, results: Results) -> None:
    """Terraform before 1.0 accepted much that is an error now, such as `list(...)`."""
    allowed = parse_constraint(root.required_version, "terraform")
    if allowed and _MODERN and not satisfiable([allowed, _MODERN]):
        cause = Cause("outside", "a Terraform before 1.0", "whose language tffacts does not know")
        _leave_open(results, (), "it fails today, but the root requires", cause)


def _leave_open(results: Results, sure: Container[object], need: str, cause: Cause) -> None:
    for key in [key for key in results.problems if key not in sure]:
        fault = results.problems.pop(key)
        results.leave_open(Open(fault.address or "the root", fault.place, need, cause))
