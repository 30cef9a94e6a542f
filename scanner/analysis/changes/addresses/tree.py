"""A root, expanded through its local module calls into every block that it declares."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from scanner.analysis.changes.model import Engine
from scanner.analysis.repo.places import Place, directory_in_words, place_at, place_of
from scanner.analysis.repo.unread_files import damage_to
from scanner.facts.model import Diagnostic, Module, ModuleCall, ModuleDetails, Resource
from scanner.terraform.addresses import Address, Names, Repetition
from scanner.terraform.file_names import OPENTOFU_SUFFIXES

MAX_ADDRESSES = 200_000
MAX_DEPTH = 200

_NO_DETAILS = ModuleDetails()


class NotAnalysable(Exception):
    """The root's addresses can't all be known. The message says why."""

    def __init__(self, reason: str, place: Place) -> None:
        super().__init__(reason)
        self.place = place


class DeclaredBlock(NamedTuple):
    """A resource or a module call, at one address."""

    names: Names
    item: Resource | ModuleCall
    module: Module
    """Where it is written."""
    child: Module | None
    """What a call leads to, if that was scanned."""
    is_live: bool
    """Whether it has instances: neither it nor a call above it has `count = 0`."""
    site: Place | None = None
    """If its module is not in the repo, the call in the repo that leads to it."""

    @property
    def repetition(self) -> Repetition:
        return "count" if self.item.count else "for_each" if self.item.for_each else None

    @property
    def is_opaque(self) -> bool:
        """Whether it is a call whose inside is unknown."""
        return isinstance(self.item, ModuleCall) and self.child is None

    @property
    def is_protected(self) -> bool:
        return isinstance(self.item, Resource) and self.item.prevent_destroy

    @property
    def place(self) -> Place:
        if self.site:
            return self.site
        if isinstance(self.item, ModuleCall):
            return place_at(self.item)
        return place_of(self.module, self.names[-1])


class BlockTree:
    """Every block of a root and of its local modules, by address. Raises `NotAnalysable`."""

    def __init__(self, root: Module, by_path: Mapping[str, Module], engine: Engine) -> None:
        _size_and_depth(root, by_path, engine, {}, {})
        self.blocks: dict[Names, DeclaredBlock] = {}
        self.modules: dict[Names, Module] = {}
        """The root at `()`, and each local module at the names of its call."""
        self._expand((), root, by_path, True)

    def _expand(
        self, at: Names, module: Module, by_path: Mapping[str, Module], is_live: bool
    ) -> None:
        self.modules[at] = module
        disabled = set(details_of(module).disabled)
        for resource in module.resources:
            names = (*at, f"{resource.type}.{resource.name}")
            live = is_live and names[-1] not in disabled
            self.blocks[names] = DeclaredBlock(names, resource, module, None, live)
        for call in module.module_calls:
            names, child = (*at, f"module.{call.name}"), child_of(call, by_path)
            live = is_live and names[-1] not in disabled
            self.blocks[names] = DeclaredBlock(names, call, module, child, live)
            if child:
                self._expand(names, child, by_path, live)

    def path_to(self, names: Names) -> list[DeclaredBlock] | None:
        """Give the block of each step, up to a call whose inside is unknown. None if undeclared."""
        if not names:
            return []
        if names not in self._paths:
            above, block = self.path_to(names[:-1]), self.blocks.get(names)
            if above is None or (above and above[-1].is_opaque):
                self._paths[names] = above
            else:
                self._paths[names] = [*above, block] if block else None
        return self._paths[names]

    @cached_property
    def _paths(self) -> dict[Names, list[DeclaredBlock] | None]:
        return {}

    def lacks(self, address: Address) -> bool:
        """Whether the code is known not to give an instance of a block that it declares."""
        return False

    def surely_has(self, address: Address) -> bool | None:
        """Whether any instance is at an address or inside it. None if the keys are unknown."""
        return None

    def blocks_with_objects(self) -> Iterator[DeclaredBlock]:
        """Give the blocks that hold objects: resources, and calls whose inside is unknown."""
        return (block for block in self.blocks.values() if block.is_live and not block.child)


def details_of(module: Module) -> ModuleDetails:
    return module.details or _NO_DETAILS


def child_of(call: ModuleCall, by_path: Mapping[str, Module]) -> Module | None:
    return by_path.get(call.address) if call.source_kind == "local" else None


def check_fully_read(
    module: Module, site: Place | None = None, engine: Engine = "opentofu"
) -> None:
    """Raise `NotAnalysable` if the module may lack blocks. Terraform needs no `.tofu` files."""
    damage = damage_to(module)
    if engine == "terraform":
        damage = [each for each in damage if not _is_skipped_tofu_file(each)]
    if damage:
        first = min(damage, key=lambda each: (each.severity != "error", each.line))
        raise NotAnalysable("part of a file could not be read", site or place_at(first))


def _is_skipped_tofu_file(damage: Diagnostic) -> bool:
    return damage.severity == "warning" and damage.file.endswith(OPENTOFU_SUFFIXES)


def _size_and_depth(
    module: Module,
    by_path: Mapping[str, Module],
    engine: Engine,
    known: dict[str, tuple[int, int]],
    callers: dict[str, None],
) -> tuple[int, int]:
    """Give a tree's size and depth from those of its directories, before any is expanded."""
    if module.path in known:
        return known[module.path]
    check_fully_read(module, engine=engine)
    details = details_of(module)
    size = len(module.resources) + len(details.moves) + len(details.removed) + len(details.imports)
    depth = 0
    callers[module.path] = None
    for call in module.module_calls:
        place = place_at(call)
        child = child_of(call, by_path)
        if child and child.path in callers:
            where = directory_in_words(".") if child.path == "." else f"`{child.path}`"
            raise NotAnalysable(f"the module in {where} calls itself", place)
        too_deep = NotAnalysable(f"its calls nest more than {MAX_DEPTH} deep", place)
        if len(callers) > MAX_DEPTH:
            raise too_deep
        inner_size, inner_depth = (
            _size_and_depth(child, by_path, engine, known, callers) if child else (0, 0)
        )
        size, depth = size + 1 + inner_size, max(depth, 1 + inner_depth)
        if depth > MAX_DEPTH:
            raise too_deep
    del callers[module.path]
    if size > MAX_ADDRESSES:
        raise NotAnalysable(f"it expands to more than {MAX_ADDRESSES:,} addresses", Place())
    known[module.path] = size, depth
    return size, depth
