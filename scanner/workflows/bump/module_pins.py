"""Find a module's pins: in `module` blocks, and in Terragrunt's units, includes and stacks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from scanner.facts.model import Module
from scanner.loader.editable import EditableBody, EditableExpression
from scanner.repos.tree import join
from scanner.secrets.placeholders import UNKNOWN_TEXT
from scanner.terraform.bumping import Stays, bump_archive, bump_constraint, bump_parameter
from scanner.terraform.file_names import LOCK_FILE, STACK_FILE, is_override
from scanner.terraform.named_source import NamedModule
from scanner.terraform.sources import Source, is_oci, parse_source
from scanner.terraform.terragrunt_source import REGISTRY_SCHEME, parse_unit_source
from scanner.workflows.bump.pins import Pin, User, generated_in, pin_of
from scanner.workflows.bump.repo import EditableRepo

KnownTags = Callable[[Source], Collection[str]]
"""It is told of each call, and raises if the new version doesn't exist."""

_SHARED = "Other units get a different module from this same line. Change it by hand."
_GENERATED = "Its call is in the text of a generate block. Change it by hand."
_SOURCE_IN_TEXT = re.compile(r'\bsource\s*+=\s*+\\?"([^"\\\n]++)')
_OVERRIDDEN = "An override file gives this call another source."


class _Call(NamedTuple):
    """One block. `source` is the one that its `version` goes with, which may be another's."""

    path: str
    body: EditableBody
    source: EditableExpression
    users: tuple[User, ...]
    has_version_elsewhere: bool = False


class ModulePins:
    def __init__(self, repo: EditableRepo, module: NamedModule, to: str, known: KnownTags) -> None:
        self._repo, self._module, self._to, self._known = repo, module, to, known
        package = module.address.partition("//")[0].lower().split("/")
        is_registry = "registry" in parse_source(module.address).kind
        self._word = re.split(r"[*.]", package[-2 if is_registry else -1])[0].strip("-_")

    def __iter__(self) -> Iterator[Pin]:
        for directory, names in self._repo.layout.modules:
            yield from self._of_directory(directory, [n for n in names if n != LOCK_FILE])
        for path, file in self._repo.bodies(self._repo.layout.hcl_files, self._word):
            is_stack = posixpath.basename(path) == STACK_FILE
            for type in ("unit", "stack") if is_stack else ("terraform",):
                for body in file.blocks(type):
                    if source := body.argument("source"):
                        own = (User(posixpath.dirname(path) or ".", body.name),)
                        users = () if is_stack else tuple(self._units[self._repo.real(path)])
                        yield from self._of_call(_Call(path, body, source, users or own))
            for contents in generated_in(file):
                if any(map(self._module.covers_source, _SOURCE_IN_TEXT.findall(contents.text))):
                    users = (User(posixpath.dirname(path) or "."),)
                    yield Pin(path, contents.line, users, _GENERATED)

    @cached_property
    def _units(self) -> defaultdict[str, list[User]]:
        """The units that take their source from each file."""
        found = defaultdict(list)
        for unit in self._repo.view.units:
            for call in unit.module_calls:
                found[self._repo.real(call.file)].append(User(unit.path))
        return found

    def _of_directory(self, directory: str, names: list[str]) -> Iterator[Pin]:
        paths = [join(directory, name) for name in sorted(names, key=is_override)]
        by_name = defaultdict(list)
        for path, file in self._repo.bodies(paths, self._word):
            for body in file.blocks("module", 1):
                by_name[body.name].append((path, body, body.argument("source")))
        for name, blocks in by_name.items():
            sources = [(path, source) for path, _, source in blocks if source]
            override = next((s for path, s in reversed(sources) if is_override(path)), None)
            has_version = any("version" in body.block.arguments for _, body, _ in blocks)
            for path, body, own in blocks if sources else ():
                last = override or own or sources[-1][1]
                call = _Call(path, body, own or last, (User(directory, name),), has_version)
                version = body.argument("version")
                if version and own and not self._is_named(last) and self._is_named(own):
                    yield Pin(path, version.line, call.users, _OVERRIDDEN)
                elif own or version:
                    yield from self._of_call(call._replace(source=last) if version else call)

    def _is_named(self, source: EditableExpression) -> bool:
        return self._module.covers_source(_filled(source))

    def _of_call(self, call: _Call) -> Iterator[Pin]:
        text = _filled(call.source)
        if text != call.source.string and not self._is_named(call.source):
            yield from self._of_computed(call)
        elif self._is_named(call.source):
            is_tfr = text.startswith(REGISTRY_SCHEME)
            source = parse_unit_source(text, ".") if is_tfr else parse_source(text)
            yield from self._pins(call, source)

    def _of_computed(self, call: _Call) -> Iterator[Pin]:
        """A scan works out what locals and includes decide."""
        if call.users[0].call:
            module = self._repo.view.by_path.get(call.users[0].directory)
            sources = list(_scanned_sources(module, call.body.name)) if module else []
        else:
            units = (unit for unit in self._repo.view.units if User(unit.path) in call.users)
            sources = [source for unit in units for source in _scanned_sources(unit)]
        named = [each for each in sources if self._module.covers_address(each.address)]
        if named and len(named) == len(sources):
            yield from self._pins(call, named[0])
        elif named:
            yield Pin(call.path, call.source.line, call.users, _SHARED)
        elif self._word in call.source.text.lower() and all(s.kind == "unknown" for s in sources):
            reason = "Its source is computed, and may be this module."
            yield Pin(call.path, call.source.line, call.users, reason)

    def _pins(self, call: _Call, source: Source) -> Iterator[Pin]:
        known, at, text = self._known(source), call.source, call.source.string
        is_registry = "registry" in source.kind and not is_oci(source)
        is_in_url = "version=" in (text or "")
        new: str | Stays
        if is_registry and not is_in_url and (version := call.body.argument("version")):
            at, text = version, version.string
            is_literal = text is not None and UNKNOWN_TEXT not in text
            new = bump_constraint(text or "", self._to, "module") if is_literal else Stays.COMPUTED
        elif call.has_version_elsewhere and is_registry:
            return
        elif text is None:
            new = Stays.COMPUTED
        elif source.kind in ("http", "s3", "gcs"):
            new = bump_archive(text, self._to)
        else:
            name = "version" if is_registry else "tag" if is_oci(source) else "ref"
            new = bump_parameter(text, name, self._to, known)
        yield pin_of(call.path, at, call.users, new)


def _scanned_sources(module: Module, name: str | None = None) -> Iterator[Source]:
    computed = module.details.computed_sources if module.details else {}
    for call in module.module_calls:
        if name in (None, call.name):
            url = computed[call.name].url if call.name in computed else ""
            yield Source(url or call.address, call.source_kind, call.address, call.version, "")


def _filled(source: EditableExpression) -> str:
    """Replace each interpolation with a word. A computed login doesn't change the address."""
    return re.sub(f"{UNKNOWN_TEXT}+", "computed", source.string or "")
