"""Ask for the modules that roots and units will need, without expanding them."""

import functools
from collections.abc import Callable, Iterator, Sequence

from scanner.expansion.run import ExpansionOptions
from scanner.expansion.terragrunt.units import Units
from scanner.expansion.tree import MAX_CALL_DEPTH, ModuleInTree, literal_request
from scanner.loader.calls import FindRemote, Located, find_module, locate
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing, Package

FinderOf = Callable[[Package, str], FindRemote]


def ask_for_modules(roots: Sequence[tuple[Package, str]], finder_of: FinderOf) -> None:
    """Follow units' sources and literal calls, as far as the finders give modules."""

    @functools.cache
    def units_of(repo: Package) -> Units:
        return Units(repo, lambda unit: ExpansionOptions(None, False, finder_of(repo, unit), unit))

    for repo, directory in roots:
        for run_in, top in _tops(repo, directory, units_of(repo)):
            ask_below(top, finder_of(repo, run_in), set())


def _tops(repo: Package, directory: str, units: Units) -> Iterator[tuple[str, Located | Missing]]:
    """Give the root's module, or those of a unit and of the units that it depends on."""
    if not units.is_unit(directory):
        yield directory, _local(repo, directory)
        return
    for unit, source in units.sources(directory):
        yield unit, _local(repo, source) if isinstance(source, str) else locate(source, ())


def _local(repo: Package, directory: str) -> Located | Missing:
    module = repo.module(directory)
    return module if isinstance(module, Missing) else Located(module, repo, ".")


def ask_below(caller: Located | Missing, find_remote: FindRemote, seen: set[LoadedModule]) -> None:
    if isinstance(caller, Missing) or caller.module in seen:
        return
    seen.add(caller.module)
    for call in caller.module.calls.values():
        request = literal_request(call, ModuleInTree(caller))
        if request is not None and len(request.key) <= MAX_CALL_DEPTH:
            ask_below(find_module(caller, request, find_remote), find_remote, seen)
