"""The hygiene score: six pass rates and their weighted mean, in exact arithmetic."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.facts.model import Module, ModuleCall

Weights = Mapping[str, float]


class Tally(Struct, frozen=True):
    """How many things passed a check, of those it applies to. Tallies add across directories."""

    passed: int = 0
    total: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.total + other.total)

    @property
    def rate(self) -> Fraction:
        return Fraction(self.passed, self.total) if self.total else Fraction(1)


class Check(Struct, frozen=True):
    """One part of a score. `gain` is the points that passing it in full would add."""

    name: str
    status: Literal["pass", "fail"]
    passed: int
    total: int
    weight: float
    gain: float


class Hygiene(Struct, frozen=True):
    """A score from 0 to 100, and the checks that it came from."""

    score: float
    checks: list[Check]


def is_remote(call: ModuleCall) -> bool:
    """Whether a call can be pinned. One of unknown kind may be local, so it is never judged."""
    return call.source_kind not in ("local", "unknown")


def _pinned(module: Module, _has_roots: bool) -> list[bool]:
    return [call.pinned != "none" for call in module.module_calls if is_remote(call)]


def needs_required_version(module: Module, has_roots: bool) -> bool:
    return (module.kind == "root" or not has_roots) and not is_unit(module)


def _required_version(module: Module, has_roots: bool) -> list[bool]:
    return [bool(module.required_version)] if needs_required_version(module, has_roots) else []


def _provider_constraints(module: Module, _has_roots: bool) -> list[bool]:
    return [bool(provider.constraint) for provider in module.providers]


def _typed_vars(module: Module, _has_roots: bool) -> list[bool]:
    return [variable.has_type for variable in module.variables]


def _described(module: Module, _has_roots: bool) -> list[bool]:
    variables = [variable.has_description for variable in module.variables]
    return variables + [output.has_description for output in module.outputs]


def _parse_clean(module: Module, _has_roots: bool) -> list[bool]:
    return [all(diagnostic.severity != "error" for diagnostic in module.diagnostics)]


# Each takes a module and whether its repo has any root, and passes or fails each thing it checks.
_CHECKS: dict[str, Callable[[Module, bool], list[bool]]] = {
    "pinned": _pinned,
    "required_version": _required_version,
    "provider_constraints": _provider_constraints,
    "typed_vars": _typed_vars,
    "described": _described,
    "parse_clean": _parse_clean,
}


def tally(modules: Sequence[Module], *, has_roots: bool) -> dict[str, Tally]:
    """Count each check over some of one repo's directories."""
    tallies = {}
    for name, check in _CHECKS.items():
        verdicts = [ok for module in modules for ok in check(module, has_roots)]
        tallies[name] = Tally(sum(verdicts), len(verdicts))
    return tallies


def grade(tallies: Mapping[str, Tally], weights: Weights) -> Hygiene:
    """Weigh the tallies into a score."""
    # Through its text, a weight of 0.1 is one tenth and not the nearest binary fraction.
    exact = {name: Fraction(str(weights[name])) for name in tallies}
    points_per_weight = Fraction(100) / sum(exact.values())
    lost = {name: points_per_weight * exact[name] * (1 - tallies[name].rate) for name in tallies}
    checks = [
        Check(
            name=name,
            status="pass" if counted.passed == counted.total else "fail",
            passed=counted.passed,
            total=counted.total,
            weight=weights[name],
            gain=_half_up(lost[name]),
        )
        for name, counted in tallies.items()
    ]
    return Hygiene(_half_up(Fraction(100) - sum(lost.values())), checks)


def mean_score(scores: Sequence[float]) -> float:
    return _half_up(Fraction(sum(round(score * 10) for score in scores), 10 * len(scores)))


def _half_up(points: Fraction) -> float:
    return math.floor(points * 10 + Fraction(1, 2)) / 10
