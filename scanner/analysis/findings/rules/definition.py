"""What a rule is: a check, and the words that document it."""

from collections.abc import Callable, Iterable
from textwrap import dedent
from typing import Generic, NamedTuple, TypeVar

from scanner.analysis.findings.model import Severity
from scanner.analysis.repo.places import Place

Input = TypeVar("Input")


class Violation(NamedTuple):
    """One breach of a rule. Violations that have the same `cause` must have the same `message`."""

    module: str
    place: Place
    subject: str
    cause: str
    message: str
    fix: str = ""
    """Empty where the rule's own fix says it all."""
    is_doubtful: bool = False
    """Code that was not scanned might refute it, so it is only a note."""


class Rule(NamedTuple, Generic[Input]):
    name: str
    severity: Severity
    why: str
    example: str
    fix: str
    check: Callable[[Input], Iterable[Violation]]
    needs_details: bool
    """It can't run on facts from another writer, which have no `details`."""
    needs_releases: bool
    """It can't run without the release snapshot."""
    needs_providers: bool
    """It can't run without the provider snapshot."""
    needs_values: bool
    """It can't run on a repo with no stored instances."""


def rule(
    name: str,
    severity: Severity,
    *,
    why: str,
    example: str,
    fix: str,
    needs_details: bool = False,
    needs_releases: bool = False,
    needs_providers: bool = False,
    needs_values: bool = False,
) -> Callable[[Callable[[Input], Iterable[Violation]]], Rule[Input]]:
    example = dedent(example).strip()
    needs = needs_details, needs_releases, needs_providers, needs_values
    return lambda check: Rule(name, severity, why, example, fix, check, *needs)


def list_in_words(names: list[str], limit: int = 3) -> str:
    """Name the first few, so that a message stays short however many there are."""
    if len(names) > limit:
        return f"{', '.join(names[:limit])} and {len(names) - limit} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
