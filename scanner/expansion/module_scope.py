"""One instance of a module: the environment that its expressions are evaluated in."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from scanner.expansion.lazy import Lazy
from scanner.expansion.names import Referent, referent_of
from scanner.expansion.results import FAILED, FoundProblem, Open, Path
from scanner.expansion.run import RootRun
from scanner.expansion.tracing import holds_after_apply, traced
from scanner.facts.values import ProblemKind
from scanner.hcl.parser.nodes import Literal, Node, Reference
from scanner.hcl.problems import BadSyntax
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate_leniently, evaluate_literal
from scanner.lang.functions.opentofu import OPENTOFU
from scanner.lang.references import leading_names
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY, STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import EPHEMERAL, Cause, CauseKind, Marked, Unknown, Value
from scanner.loader.bodies import Expression, SourcePlace
from scanner.loader.calls import Located

_WORKSPACE = Cause("workspace", "terraform.workspace", "which was not given", is_typed=True)
_SPELLINGS = {"resource": "", "validation": "var.", "arguments": "module."}


class BlockNames(Struct, frozen=True):
    """The names that a block adds: `count`, `each`, `self` and the iterators of `dynamic`."""

    names: Mapping[str, Value] = {}
    is_guess: bool = False


NO_BLOCK_NAMES = BlockNames()
CallReader = Callable[[Reference, Scope], tuple[Value, int]]


class ModuleScope(Namespace):
    """A `ModuleBuilder` fills it with what the module declares."""

    def __init__(
        self, run: RootRun, located: Located, path: Path, prefix: str, site: SourcePlace | None
    ):
        super().__init__(run.budget, run.functions, run.files)
        self.run, self.located, self.module = run, located, located.module
        self.path = path
        self.prefix = prefix
        """What its addresses start with, such as `module.db["a"].`."""
        self.site = site
        """In a remote module, the call in the repo that leads to it."""
        self.declared: dict[tuple[str, str], Lazy] = {}
        """By kind and name, such as `("local", "tags")`."""
        self.calls: dict[str, CallReader] = {}
        self.unlisted: tuple[Value, ...] = ()
        """If it stands in for undecided calls: the unknown `count` or `for_each` of each."""
        self.waits_for: tuple[str, ...] = ()
        """What the `depends_on` of the calls above it name."""
        self.providers: Mapping[str, str] = {}
        """The caller's provider behind each name, where a call above passes another."""

    def declare(self, kind: str, name: str, place: SourcePlace, work: Callable[[], Value]) -> Lazy:
        address = self.prefix + _SPELLINGS.get(kind, f"{kind}.") + name
        lazy = self.declared[kind, name] = Lazy(address, self.site or place, work)
        lazy.is_muted = bool(self.unlisted)
        return lazy

    def evaluate_all(self) -> None:
        for lazy in self.declared.values():
            self.run.scheduler.value(lazy)

    def resolve(self, reference: Reference, scope: Scope) -> tuple[Value, int]:
        try:
            referent = referent_of(reference, self.module)
        except Invalid:
            if self.module.is_whole:
                raise
            return self._undeclared(reference), len(reference.steps)
        if referent.kind == "module":
            return self.calls[referent.name](reference, scope)
        if referent.kind == "built-in":
            return self._built_in(referent), referent.steps
        return self.value(self.declared[referent.kind, referent.name], scope), referent.steps

    def wait_for(self, dependencies: list[Reference]) -> None:
        """Work out the resources that `depends_on` names, so that a cycle through it shows."""
        for reference in dependencies:
            if lazy := self.declared.get(("resource", ".".join(leading_names(reference)))):
                self.run.scheduler.value(lazy)

    def value(self, lazy: Lazy, reader: Scope) -> Value:
        if (value := lazy.value) is None:
            value = self.run.scheduler.value(lazy)
        reader.is_guessing |= lazy.is_guess
        return value

    def _undeclared(self, reference: Reference) -> Value:
        why = "which may be in a file that was not read"
        return Unknown(ANY, Cause("outside", ".".join(leading_names(reference)[:2]), why))

    def _built_in(self, referent: Referent) -> Value:
        match referent.name.partition(".")[2]:
            case "module":
                return self.located.path
            case "root":
                return "."
            case "cwd":
                found = self.files.absolute(".")
                return Unknown(STRING, found, True) if isinstance(found, Cause) else found
            case "workspace":
                return self.run.options.workspace or Unknown(STRING, _WORKSPACE, True)
        return Marked(False, EPHEMERAL)  # terraform.applying

    def call_missing(self, name: str, arguments: list[Value]) -> Value:
        if name.startswith("provider::"):
            cause = Cause("provider", f"{name}()", "which only the provider can work out")
        elif name in OPENTOFU:
            cause = Cause("engine", f"{name}()", "which only OpenTofu has")
        else:
            return super().call_missing(name, arguments)
        return unknown_from(name, Unknown(ANY, cause), *arguments)

    def note_call(self, name: str, arguments: list[Value], result: Value) -> None:
        self.run.results.changed.note(name, arguments, result)

    def trace(self, node: Node, scope: Scope, result: Value) -> Value:
        return traced(node, scope, result) if self.run.options.comparing else result

    def is_sure(self, attempt: "Node | Value", value: Value) -> bool:
        """A comparison stands for a plan that has a state, in which every attribute is known."""
        if self.run.options.comparing:
            return holds_after_apply(attempt, value)
        return super().is_sure(attempt, value)

    def cause(self, kind: CauseKind, address: str, why: str) -> Cause:
        """Give the cause of whatever is unknown about one instance."""
        return Cause(kind, address, why, owner=(self.run.options.name, address))

    def evaluate(self, expression: Expression, bound: BlockNames = NO_BLOCK_NAMES) -> Value:
        """Report an error as a problem of whatever is being worked out."""
        try:
            node = expression.node()
        except BadSyntax:  # `checks` reports it.
            return FAILED
        if isinstance(node, Literal) and not bound.is_guess:  # Most are, and they need no scope.
            return evaluate_literal(node, self.budget)
        return self.evaluate_in(Scope(self, bound.names, bound.is_guess), expression)

    def scope(self, bound: BlockNames) -> Scope:
        return Scope(self, bound.names, bound.is_guess)

    def evaluate_in(self, scope: Scope, expression: Expression) -> Value:
        try:
            value = evaluate_leniently(expression.node(), scope)
        except BadSyntax:  # `checks` reports it.
            return FAILED
        if scope.errors:
            failed = self.fail(expression.place(scope.errors[0].at), scope.errors[0].message)
            return self.trace(expression.node(), scope, failed)
        if scope.is_guessing:
            self.run.scheduler.current.is_guess = True
        return value

    def fail(
        self, place: SourcePlace, clause: str, quoted: str = "", kind: ProblemKind = "value"
    ) -> Value:
        if not (current := self.run.scheduler.current).is_muted:
            fault = FoundProblem(place, current.address, clause, quoted, kind)
            self.run.results.report(fault.seen_from(self.site))
        return FAILED

    def leave_open(
        self, address: str, place: SourcePlace, need: str, cause: Cause, fix: str = ""
    ) -> None:
        self.run.results.leave_open(
            Open(address, self.site or place, need, cause, fix, has_stand_in=True)
        )
