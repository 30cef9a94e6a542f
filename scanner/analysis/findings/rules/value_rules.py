"""Rules about what Terraform would reject, as `scan --values` found it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scanner.analysis.findings.rules.definition import Violation, list_in_words, rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.places import Place
from scanner.facts.values import ProblemKind, StoredProblem
from scanner.terraform.addresses import without_keys

# A message opens with the address that it is about, where it has one.
_ADDRESS = re.compile(r'\A(?:[^\s":]|"(?:[^"\\]|\\.)*+")++: ')

_Occurrence = tuple[str | None, StoredProblem]
"""A problem, after the environment that has it."""


@rule(
    "call-invalid",
    "error",
    why="The module rejects the call, so the root can't be planned.",
    example="""
        # ./bucket has no variable "versioned".
        module "logs" {
          source    = "./bucket"
          versioned = true
        }
    """,
    fix="Make the call's arguments fit the variables of the module, at the version that it uses.",
    needs_values=True,
)
def call_invalid(scope: RuleScope) -> Iterator[Violation]:
    return _violations(scope, "call")


@rule(
    "value-invalid",
    "error",
    why="Terraform stops with an error, so the root can't be planned.",
    example="""
        variable "size" {
          default = 0
          validation {
            condition     = var.size > 0
            error_message = "The size must be positive."
          }
        }
    """,
    fix="Correct the code or its variables, then check the root with `tffacts expand`.",
    needs_values=True,
)
def value_invalid(scope: RuleScope) -> Iterator[Violation]:
    return _violations(scope, "value")


def _violations(scope: RuleScope, kind: ProblemKind) -> Iterator[Violation]:
    """Give one for each block of a root, however many instances and environments fail."""
    by_subject: defaultdict[tuple[str, str], list[_Occurrence]] = defaultdict(list)
    for root in scope.repo.values.roots if scope.repo.values else ():
        for each in root.problems:
            if each.kind == kind:
                by_subject[root.module, without_keys(each.subject)].append((root.environment, each))
    for (module, subject), found in by_subject.items():
        first = found[0][1]
        place = Place(first.file or None, first.line or None)
        # Without its address, it is one cause in all the roots that reach it.
        yield Violation(module, place, subject, _ADDRESS.sub("", first.message), _message(found))


def _message(found: list[_Occurrence]) -> str:
    first = found[0][1]
    message = first.message
    if environments := sorted({environment for environment, _ in found if environment}):
        message += f" It fails in {list_in_words(environments)}."
    others = {(each.file, each.line) for _, each in found} - {(first.file, first.line)}
    if others:
        message += (
            f" See also {list_in_words([f'{file}:{line}' for file, line in sorted(others)])}."
        )
    return message
