"""Cut a reference to the resource or symbol that it names, and keep those that lead somewhere."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from scanner.bundle.wiring.costs import steps_for_names
from scanner.bundle.wiring.traversals import ANY_INDEX, Traversal
from scanner.lang.budget import Budget

_NOT_RESOURCES = frozenset(
    ("count", "each", "path", "terraform", "tofu", "self", "ephemeral", "action", "list")
)


class ReferenceTarget(NamedTuple):
    """A `call` is a module call read whole, which stands for all its outputs."""

    kind: Literal["resource", "symbol", "call"]
    name: str


def target(prefix: str, read: Traversal) -> ReferenceTarget | None:
    """`prefix` qualifies the module that holds the reference, as in `module.vpc.`."""
    root = read[0]
    if root in _NOT_RESOURCES or is_index(read[1]):
        return None
    if root in ("local", "var"):
        return ReferenceTarget("symbol", f"{prefix}{root}.{read[1]}")
    if root == "module":
        output = next((step for step in read[2:4] if not is_index(step)), None)
        call = f"{prefix}module.{read[1]}"
        return (
            ReferenceTarget("symbol", f"{call}.{output}")
            if output
            else ReferenceTarget("call", call)
        )
    return _resource(prefix, read[1:] if root == "resource" else read)


def _resource(prefix: str, read: Traversal) -> ReferenceTarget | None:
    length = 3 if read[0] == "data" else 2
    names, rest = read[:length], read[length:]
    if len(names) < length or any(map(is_index, names)):
        return None
    index = rest[0] if rest and is_index(rest[0]) and rest[0] != ANY_INDEX else ""
    return ReferenceTarget("resource", prefix + ".".join(names) + index)


def is_index(step: str) -> bool:
    return step.startswith("[")


class Symbols:
    """The symbols that reach a resource, out of all that are defined."""

    def __init__(
        self, defined: dict[ReferenceTarget, set[ReferenceTarget]], budget: Budget
    ) -> None:
        self._defined, self._budget = defined, budget
        self._live = _reaching_a_resource(defined)

    def table(self) -> dict[str, list[str]]:
        symbols = sorted(symbol for symbol in self._live if symbol.kind == "symbol")
        return {symbol.name: sorted(self.names(self._defined[symbol])) for symbol in symbols}

    def names(self, targets: Iterable[ReferenceTarget]) -> set[str]:
        """Name the resources, and the symbols that are in the table."""
        names = set()
        for found in targets:
            self._budget.spend(1 + steps_for_names(len(found.name)))
            if found.kind == "call":
                names |= self.names(self._defined.get(found, ()))
            elif found.kind == "resource" or found in self._live:
                names.add(found.name)
        return names


def _reaching_a_resource(
    defined: dict[ReferenceTarget, set[ReferenceTarget]],
) -> set[ReferenceTarget]:
    """Walk backwards from the resources, so that each link is followed once."""
    readers = defaultdict(list)
    for symbol, targets in defined.items():
        for found in targets:
            readers[found].append(symbol)
    pending = [found for found in readers if found.kind == "resource"]
    live = set()
    while pending:
        for reader in readers.pop(pending.pop(), ()):
            live.add(reader)
            pending.append(reader)
    return live
