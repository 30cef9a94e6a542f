"""`--constraint` and `--behind`: whether a use passes, or that it can't be told."""

from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.uses.model import Use
from scanner.errors import InputError
from scanner.terraform.constraints import Constraint, parse_constraint, satisfiable
from scanner.terraform.versions import parse_version


class UnfilteredUse(NamedTuple):
    """A use, and the range that it selects from if its version is chosen by a constraint."""

    use: Use
    allowed: Constraint | None = None


class Filters(NamedTuple):
    constraint: Constraint | None = None
    behind: int | None = None
    certain: bool = False
    """Leave out a range that may or may not select a version inside `constraint`."""

    @property
    def is_set(self) -> bool:
        return self.constraint is not None or self.behind is not None

    def apply(self, candidates: list[UnfilteredUse]) -> tuple[list[Use], int]:
        """Give the uses that pass, and how many were left out as undecided."""
        passed, undecided = [], 0
        for use, allowed in candidates:
            is_inside, is_behind = self._is_inside(use), self._is_behind(use)
            if is_inside is False or is_behind is False:
                continue
            if is_inside and is_behind:
                passed.append(use)
            elif self.constraint is None or allowed is None or is_behind is None:
                undecided += 1
            elif satisfiable([allowed, self.constraint]):
                if _implies(allowed, self.constraint):
                    passed.append(use)
                elif self.certain:
                    undecided += 1
                else:
                    passed.append(replace(use, uncertain=True))
        return passed, undecided

    def _is_inside(self, use: Use) -> bool | None:
        if self.constraint is None:
            return True
        version = parse_version(use.in_use or "")
        if version is None:
            return None
        # A prerelease that is in use has its place in a range, though none would select it.
        return self.constraint._replace(named=frozenset([str(version)])).allows(version)

    def _is_behind(self, use: Use) -> bool | None:
        if self.behind is None:
            return True
        return None if use.behind is None else use.behind >= self.behind


def parse_filters(constraint: str | None, behind: int | None, certain: bool) -> Filters:
    if constraint is None:
        if certain:
            raise InputError("--certain narrows --constraint. Give that too, or leave it out.")
        return Filters(None, behind)
    parsed = parse_constraint(constraint, "module")
    if parsed is None or not parsed.clauses:
        raise InputError(
            f"--constraint '{constraint}' is not a version constraint. "
            "Write it as in Terraform, such as --constraint '>= 1.2, < 2.0'."
        )
    return Filters(parsed, behind, certain)


def _implies(allowed: Constraint, wanted: Constraint) -> bool:
    """Whether no version that `allowed` admits breaks a clause of `wanted`."""
    return not any(
        satisfiable([allowed, wanted._replace(clauses=(clause.negated,))])
        for clause in wanted.clauses
    )
