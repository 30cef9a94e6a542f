"""Version constraints, which Terraform reads differently for modules, providers and itself."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from scanner.terraform.versions import Version, parse_version

Dialect = Literal["module", "provider", "terraform"]

# Such as `>= 1.2.0-rc1`. It gives `>=`, the space, `1.2.0-rc1` and `1.2.0`.
_CLAUSE = re.compile(r"(~>|>=|<=|!=|[=<>]|)(\s*+)((v?[0-9.]++)\S*+)")
_COMPARISONS: dict[str, Callable[[Version, Version], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
_OPPOSITES = {"=": "!=", "!=": "=", ">": "<=", ">=": "<", "<": ">=", "<=": ">"}


class Clause(NamedTuple):
    """One comparison. `~>` is written as two."""

    operator: str
    version: Version

    @property
    def negated(self) -> "Clause":
        return Clause(_OPPOSITES[self.operator], self.version)


_NO_VERSION = Clause("<", Version(0))


class Constraint(NamedTuple):
    """Clauses that must all hold. No range admits a prerelease: only those `named` can pass.

    They are named as text, since their build metadata has to agree too.
    """

    dialect: Dialect
    clauses: tuple[Clause, ...]
    named: frozenset[str]

    def allows(self, version: Version) -> bool:
        if version.prerelease and str(version) not in self.named:
            return False
        return all(self._holds(clause, version) for clause in self.clauses)

    def _holds(self, clause: Clause, version: Version) -> bool:
        minds_build = self.dialect == "provider" and clause.operator in ("=", "!=")
        if minds_build and version.build != clause.version.build:
            return clause.operator == "!="
        return _COMPARISONS[clause.operator](version, clause.version)


@lru_cache(maxsize=4096)
def parse_constraint(text: str, dialect: Dialect) -> Constraint | None:
    """Give None for text that Terraform rejects. Empty text allows every release."""
    parts = [part.strip() for part in text.split(",")] if text.strip() else []
    clauses: list[Clause] = []
    named = set()
    for part in parts:
        match = _CLAUSE.fullmatch(part)
        version = parse_version(match[3]) if match else None
        if match is None or version is None:
            return None
        sign, space, numbers = match[1] or "=", match[2], match[4]
        if dialect == "provider" and numbers.startswith("v"):
            return None
        if dialect == "terraform" and version.prerelease:
            return None
        if sign == "~>":
            clauses += _pessimistic(version, numbers.count(".") + 1, dialect)
        else:
            clauses.append(Clause(sign, version))
        # A module's prerelease goes to a second parser, which takes no space, comma or v.
        is_plain = len(parts) == 1 and not space and not numbers.startswith("v")
        is_understood = dialect == "provider" or is_plain
        if sign == "=" and version.prerelease and is_understood:
            named.add(str(version))
    return Constraint(dialect, tuple(clauses), frozenset(named))


def newest_allowed(constraint: Constraint, versions: Iterable[Version]) -> Version | None:
    """Give the version that `terraform init` would select."""
    return max(filter(constraint.allows, versions), default=None)


def combined(constraints: Iterable[Constraint]) -> Constraint:
    """Join constraints of one dialect, as Terraform does for a provider across modules."""
    dialect: Dialect = "provider"
    clauses: list[Clause] = []
    named: set[str] = set()
    for constraint in constraints:
        dialect = constraint.dialect
        clauses += constraint.clauses
        named |= constraint.named
    return Constraint(dialect, tuple(clauses), frozenset(named))


def satisfiable(constraints: Iterable[Constraint]) -> bool:
    """Whether any version, released or not, would meet them all."""
    return _is_satisfiable(combined(constraints))


@lru_cache(maxsize=4096)
def _is_satisfiable(constraint: Constraint) -> bool:
    return constraint.allows(_best_candidate(constraint))


def _best_candidate(constraint: Constraint) -> Version:
    """Give the version that passes if any does: an exact one, else the lowest not ruled out."""
    lowest = Version(0)
    excluded = set()
    for sign, version in constraint.clauses:
        if sign == "=":
            return version
        if sign in (">", ">="):
            lowest = max(lowest, Version(*version.release))
        # A provider's `!= 1.2.3+x` leaves 1.2.3 itself.
        spares_release = constraint.dialect == "provider" and version.build
        if sign == ">" or (sign == "!=" and not spares_release):
            excluded.add(version)
    while lowest in excluded:
        lowest = Version(lowest.major, lowest.minor, lowest.patch + 1)
    return lowest


def _pessimistic(version: Version, numbers: int, dialect: Dialect) -> list[Clause]:
    """Spell out `~>`, which lets the last number written grow."""
    floor = Clause(">=", version)
    if dialect != "provider" and version.prerelease:
        return [_NO_VERSION]  # It asks for prereleases only, and no range selects one.
    if dialect != "provider" and numbers == 1:
        return [floor]
    if numbers == 3:
        return [floor, Clause("<", Version(version.major, version.minor + 1))]
    return [floor, Clause("<", Version(version.major + 1))]
