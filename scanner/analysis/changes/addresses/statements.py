"""A tree's `moved`, `removed` and `import` blocks, each at every address where it applies."""

from typing import NamedTuple

from scanner.analysis.changes.addresses.index import every_instance
from scanner.analysis.changes.addresses.tree import BlockTree, details_of
from scanner.analysis.repo.places import Place
from scanner.terraform.addresses import ANY_KEY, Address, Names, Step, names_of, parse_address


class Moved(NamedTuple):
    """`old` and `new` are relative to the module at `prefix`, in each of its instances."""

    prefix: Names
    old: Address
    new: Address
    directory: str
    place: Place

    @property
    def is_of_calls(self) -> bool:
        return self.old[-1].is_call

    @property
    def is_well_formed(self) -> bool:
        is_literal = all(step.key != ANY_KEY for step in (*self.old, *self.new))
        return is_literal and self.old[-1].is_call == self.new[-1].is_call

    @property
    def is_of_instances(self) -> bool:
        """Whether either address has a key. If neither has, all instances move with their keys."""
        return self.old[-1].key is not None or self.new[-1].key is not None

    @property
    def source(self) -> Address:
        return self._pattern(self.old)

    @property
    def target(self) -> Address:
        return self._pattern(self.new)

    def _pattern(self, relative: Address) -> Address:
        last = relative[-1] if self.is_of_instances else Step(relative[-1].name, ANY_KEY)
        return (*every_instance(self.prefix), *relative[:-1], last)


class RemovedOrImport(NamedTuple):
    """A `removed` or `import` block. `destroy` is None where it is unset."""

    prefix: Names
    address: Address
    place: Place
    destroy: bool | None = None

    @property
    def names(self) -> Names:
        return self.prefix + names_of(self.address)


class Statements(NamedTuple):
    moves: list[Moved]
    removals: list[RemovedOrImport]
    imports: list[RemovedOrImport]


def statements_of(tree: BlockTree) -> Statements:
    found = Statements([], [], [])
    for prefix, module in tree.modules.items():
        details = details_of(module)
        for move in details.moves:
            if (old := _managed(move.from_)) and (new := _managed(move.to)):
                found.moves.append(
                    Moved(prefix, old, new, module.path, Place(move.file, move.line))
                )
        for removal in details.removed:
            if address := _managed(removal.from_):
                place = Place(removal.file, removal.line)
                found.removals.append(RemovedOrImport(prefix, address, place, removal.destroy))
        for imported in details.imports:
            if address := _managed(imported.to):
                place = Place(imported.file, imported.line)
                found.imports.append(
                    RemovedOrImport(prefix, tuple(map(_imported_step, address)), place)
                )
    return found


def _imported_step(step: Step) -> Step:
    """Only an import's key may be a template, and one may even give a number."""
    is_computed = isinstance(step.key, str) and ("${" in step.key or "%{" in step.key)
    return Step(step.name, ANY_KEY) if is_computed else step


def _managed(text: str) -> Address | None:
    """Data sources hold no objects."""
    address = parse_address(text)
    return address if address and not address[-1].name.startswith("data.") else None
