"""List the modules that a root or a Terragrunt unit loads, without expanding it."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scanner.expansion.run import ExpansionOptions
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.sources import unit_source
from scanner.expansion.terragrunt.unit import module_source
from scanner.expansion.terragrunt.units import Units
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.expansion.terragrunt.working_copy import WorkingCopy
from scanner.expansion.tree import MAX_CALL_DEPTH, ModuleInTree, literal_request
from scanner.loader.bodies import SourcePlace
from scanner.loader.calls import FindRemote, Located, find_module
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing, Package
from scanner.repos.tree import join
from scanner.secrets.urls import mask_secrets
from scanner.terraform.file_names import UNIT_FILES
from scanner.terraform.sources import LOCAL_PREFIXES

Shown = tuple[SourcePlace, str | None]
"""A place in the repo, and the place inside a remote module that it stands for, if any."""
Show = Callable[[SourcePlace], Shown]

_COMPUTED = Missing("has a source or a version that is an expression")


class Loaded(NamedTuple):
    """A module, or why the one that is called at `place` is not at hand."""

    module: LoadedModule | Missing
    show: Show
    place: SourcePlace


def _in_repo(place: SourcePlace) -> Shown:
    return place, None


class ModuleTrees:
    def __init__(self, repo: Package, finder_of: Callable[[str], FindRemote]) -> None:
        self._package, self._finder_of = repo, finder_of
        self._units = Units(repo, self._options_for)

    def _options_for(self, directory: str) -> ExpansionOptions:
        return ExpansionOptions(find_remote=self._finder_of(directory), name=directory)

    def loaded_by(self, directory: str) -> Iterator[Loaded]:
        options = self._options_for(directory)
        if self._units.is_unit(directory):
            config, own = (
                self._units.config(directory),
                SourcePlace(join(directory, UNIT_FILES[-1]), 1),
            )
            top = resolved(lambda: _top_of_unit(config, options)) if config else None
            unread = Missing("has Terragrunt settings that tffacts can't work out")
            found, show, place = top or (unread, _in_repo, own)
        else:
            found, show, place = _top(self._package, directory), _in_repo, SourcePlace(directory, 0)
        yield from _below(found, show, place, options.find_remote, set())


def _top(package: Package, directory: str) -> Located | Missing:
    module = package.module(directory)
    return module if isinstance(module, Missing) else Located(module, package, ".")


def _top_of_unit(
    config: TerragruntConfig, options: ExpansionOptions
) -> tuple[Located | Missing, Show, SourcePlace]:
    source, found = unit_source(config), module_source(config, options)
    site = source.place if source else SourcePlace(config.file.body.source.name, 1)
    if isinstance(found, Missing):
        return found, _in_repo, site
    copy, name = WorkingCopy(config, found, site), source.shown() if source else ""

    def show(place: SourcePlace) -> Shown:
        remote = copy.place_in_source(place)
        return copy.place_in_repo(place), _inside(name, remote) if remote else None

    return _top(copy.package, copy.directory), show, site


def _below(
    found: Located | Missing,
    show: Show,
    place: SourcePlace,
    find: FindRemote,
    seen: set[LoadedModule],
) -> Iterator[Loaded]:
    """A module that is called several times is given once."""
    if isinstance(found, Missing):
        yield Loaded(found, show, place)
        return
    if found.module in seen:
        return
    seen.add(found.module)
    yield Loaded(found.module, show, place)
    for call in found.module.calls.values():
        request = literal_request(call, ModuleInTree(found))
        if request is None or len(request.key) > MAX_CALL_DEPTH:
            yield Loaded(_COMPUTED, show, call.place)
            continue
        child, inner = find_module(found, request, find), show
        if isinstance(child, Located) and not request.source.startswith(LOCAL_PREFIXES):
            name = f"{mask_secrets(request.source)} {request.version}".rstrip()
            inner = _seen_from(show(call.place)[0], name)
        yield from _below(child, inner, call.place, find, seen)


def _seen_from(site: SourcePlace, source: str) -> Show:
    return lambda place: (site, _inside(source, place))


def _inside(source: str, place: SourcePlace) -> str:
    return f"{posixpath.normpath(place.file)}:{place.line} of {source}"
