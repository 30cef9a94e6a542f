"""A unit's backend and state, from its `remote_state` or from a file that it generates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scanner.expansion.terragrunt import sources
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.generated import Generated, generated_files
from scanner.expansion.terragrunt.merging import member
from scanner.expansion.terragrunt.paths import in_repo, template_parts
from scanner.expansion.terragrunt.settings import remote_state, sets_remote_state
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.facts.model import Locking, State
from scanner.lang.values import NULL, Members, Null, Object, Value
from scanner.loader.backend_settings import GROUPS, Written, written_in
from scanner.loader.constants import known_text
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.reading import read_file
from scanner.repos.tree import as_text
from scanner.scan.states import ScannedBackend, find_backend, state_from
from scanner.terraform.backends import BACKENDS, UNRESOLVED
from scanner.terraform.file_names import CONFIG_SUFFIXES

_MAX_SETTINGS = 100
# Such as `backend "s3"`, `cloud {` or, in JSON, `"backend":`.
_BACKEND_BLOCK = re.compile(r'\b(?:backend|cloud|state_store)[ \t]*+["{]|"(?:backend|cloud)":')


class UnitState(NamedTuple):
    backend: str = ""
    location: str = ""
    state: State | None = None
    """None only where the unit is known to leave it to its module."""


def unit_state(config: TerragruntConfig, source: sources.WrittenSource | None) -> UnitState:
    block = resolved(lambda: remote_state(config))
    own = _from_remote_state(config, block)
    files = resolved(lambda: list(filter(_may_hold_backend, generated_files(config))))
    if files is None and resolved(lambda: config.setter(_has_generate)) is None:
        return own
    if files == []:
        return own
    unknown = own._replace(state=_unresolved(own.backend, "generate", "unknown"))
    if files is None or not all(_is_written(each, config, source) for each in files):
        return unknown
    backend = _backend_in(files)
    if backend is None:
        return own
    written = written_in(backend.block)
    if block is NULL:
        file, line = next(f.place for f in files if f.path == backend.block.source.name)
        return UnitState(backend.type, f"{file}:{line}", state_from(backend.type, written))
    # A `remote_state` that writes no file passes its settings to `terraform init`.
    given = _given(block) if block and member(block, "generate") is NULL else None
    if given is None or own.backend != backend.type:
        return unknown
    return own._replace(state=state_from(own.backend, written | given))


def _has_generate(config: TerragruntConfig) -> bool:
    return "generate" in config.file.body.arguments or bool(config.file.body.blocks("generate", 1))


def _may_hold_backend(file: Generated) -> bool:
    if file.path and ("/" in file.path or not file.path.endswith(CONFIG_SUFFIXES)):
        return False
    if file.text is not None:
        return bool(_BACKEND_BLOCK.search(file.text))
    # A provider's settings often come from a template, so there the file's name decides.
    is_for_providers = file.path and ("provider" in file.path or "version" in file.path)
    known = "".join(each for each in template_parts(file.contents) if isinstance(each, str))
    return not is_for_providers or bool(_BACKEND_BLOCK.search(known))


def _is_written(
    file: Generated, config: TerragruntConfig, source: sources.WrittenSource | None
) -> bool:
    """Whether it is known what the file holds, and that no file of the module stays instead."""
    if file.text is None or (name := file.path) is None:
        return False
    if not file.yields:
        return True
    parsed = source.parsed() if source else None
    if source and not (parsed and parsed.kind == "local"):
        return False
    places = [config.directory, *([parsed.address] if parsed else [])]
    exists = config.run.repo.files.exists
    return resolved(lambda: any(exists(in_repo(name, each)) for each in places)) is False


def _backend_in(files: list[Generated]) -> ScannedBackend | None:
    diagnostics = Diagnostics()
    texts = sorted((each.path or "", each.text or "") for each in files)
    read = [read_file(path, text.encode(errors="replace"), diagnostics) for path, text in texts]
    return find_backend(Declarations(filter(None, read), diagnostics), diagnostics)


def _from_remote_state(config: TerragruntConfig, block: "Value | None") -> UnitState:
    if block is NULL:
        return UnitState()
    backend = known_text(member(block, "backend")) if block else None
    if block is None or not backend or not backend.isidentifier():
        return UnitState(state=State(locking="unknown"))
    state = _unresolved(backend, "config", state_from(backend, {}).locking)
    if (given := _given(block)) is not None:
        state = state_from(backend, given)
    return UnitState(backend, _location(config), state)


def _given(block: Value) -> Written | None:
    value = member(block, "config")
    settings = Object() if isinstance(value, Null) else _settings(value)
    return None if settings is None else dict(_flatten("", settings))


def _location(config: TerragruntConfig) -> str:
    setter = resolved(lambda: config.setter(sets_remote_state))
    if setter is None:
        return ""
    body = setter.file.body
    is_argument = "remote_state" in body.arguments
    line = body.line_of("remote_state") if is_argument else body.blocks("remote_state")[0].line
    return f"{body.source.name}:{line}"


def _unresolved(backend: str, cause: str, locking: Locking) -> State:
    """No setting is known, so none may read as its default."""
    return State(settings={UNRESOLVED: cause} if backend in BACKENDS else {}, locking=locking)


def _settings(value: Value) -> Members | None:
    return value if isinstance(value, Members) and len(value) <= _MAX_SETTINGS else None


def _flatten(prefix: str, settings: Members) -> Iterator[tuple[str, str | None]]:
    """A null setting is as good as absent, which is not the same as unresolved."""
    for name, value in settings.items():
        if not prefix and name in GROUPS and (group := _settings(value)) is not None:
            yield from _flatten(f"{name}.", group)
        elif not isinstance(value, Null):
            text = known_text(value)
            yield prefix + name, text and as_text(text)
