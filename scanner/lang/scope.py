"""What an expression is evaluated in."""

from collections.abc import Mapping
from typing import Protocol

from scanner.hcl.parser.nodes import Node, Reference
from scanner.lang.budget import Budget
from scanner.lang.calling import Function
from scanner.lang.errors import Invalid
from scanner.lang.types import ANY, Type
from scanner.lang.unknowns import has_unsure_type, unknown_from
from scanner.lang.values import Cause, Unknown, Value, is_wholly_known

FAILED = Cause("error", "a value", "which has an error", is_typed=True)
NEEDS_SCHEMA = Cause("provider", "an attribute of a resource", "whose type only the provider knows")


class Files(Protocol):
    """The files that functions may read. A path is as the code gives it.

    Each method gives a `Cause` where the answer is not in the repo.
    """

    def read(self, path: str) -> bytes | Cause:
        """Raise `Invalid` if there is no such file."""

    def exists(self, path: str) -> bool | Cause:
        """Raise `Invalid` if it is something other than a file."""

    def listing(self, directory: str) -> tuple[list[str], list[str]] | Cause:
        """Give the names of a directory's files and of its directories. A missing one has none."""

    def absolute(self, path: str) -> str | Cause: ...


class NoFiles:
    def read(self, path: str) -> Cause:
        return Cause("outside", "a file", "which is not read here")

    def exists(self, path: str) -> Cause:
        return self.read(path)

    def listing(self, directory: str) -> Cause:
        return self.read(directory)

    def absolute(self, path: str) -> Cause:
        return self.read(path)


class Namespace:
    """Where names and functions come from. Terraform and Terragrunt each have their own."""

    def __init__(
        self, budget: Budget, functions: Mapping[str, Function], files: Files | None = None
    ) -> None:
        self.budget = budget
        self.functions = functions
        self.files: Files = files or NoFiles()

    def resolve(self, reference: Reference, scope: "Scope") -> tuple[Value, int]:
        """Give the value that a reference starts with, and how many of its steps that took."""
        raise Invalid(f'there is nothing named "{reference.name}" here')

    def call_missing(self, name: str, arguments: list[Value]) -> Value:
        """Give the result of a function that is not in `functions`."""
        raise Invalid(f'there is no function named "{name}"')

    def note_call(self, name: str, arguments: list[Value], result: Value) -> None:
        """Take note of what a function gave."""

    def is_sure(self, attempt: "Node | Value", value: Value) -> bool:
        """Whether an argument of `try` or `can` that gave this value can no longer fail."""
        return is_wholly_known(value)

    def trace(self, node: Node, scope: "Scope", result: Value) -> Value:
        """Take a result whose origin, if it is unknown, may not tell all that the code does."""
        return result


class Scope:
    """One expression's evaluation.

    As in HCL, an error is noted and the work goes on with an unknown in its place. A conditional
    needs the type of an arm that fails, though it reports only the chosen arm's errors.
    """

    __slots__ = ("bound", "budget", "doubts", "environment", "errors", "failures", "is_guessing")

    def __init__(
        self,
        environment: Namespace,
        bound: Mapping[str, Value] | None = None,
        is_guessing: bool = False,
    ) -> None:
        self.environment = environment
        self.budget = environment.budget
        self.bound: dict[str, Value] = dict(bound) if bound else {}
        """Names that hide the environment's: those of a `for`, a template or a `dynamic` block."""
        self.errors: list[Invalid] = []
        self.failures = 0
        """How many errors there were, with those that were taken back."""
        self.doubts: list[Value] = []
        """The results of calls that may fail in Terraform. Even one that is dropped can matter."""
        self.is_guessing = is_guessing
        """Whether it has read a collection from a resource, which the provider may reshape."""

    def fail(self, node: Node, message: str, *operands: Value, type: Type = ANY) -> Value:
        """Note an error, unless Terraform may see other types than we do and find none."""
        if has_unsure_type(*operands):
            return unknown_from("guess", *operands, type=type)
        if self.is_guessing:
            return self.environment.trace(node, self, Unknown(type, NEEDS_SCHEMA))
        self.failures += 1
        self.errors.append(Invalid(message, node.start))
        return Unknown(type, FAILED)

    def take_errors(self, since: int) -> list[Invalid]:
        taken = self.errors[since:]
        del self.errors[since:]
        return taken
