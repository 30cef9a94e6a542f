"""A unit's backend and state, from its `remote_state`."""

import re
from collections.abc import Iterator

from scanner.configuration.backend_settings import GROUPS
from scanner.configuration.constants import known_text
from scanner.expansion.terragrunt.config import Config
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.facts.model import Locking, State
from scanner.hcl.blocks import Block
from scanner.lang.values import Members, Null, Object, Value
from scanner.repos.tree import as_text
from scanner.scan.states import state_from
from scanner.terraform.backends import BACKENDS, UNRESOLVED

_MAX_SETTINGS = 100
_BACKEND_BLOCK = re.compile(r'\b(?:backend|cloud|state_store)[ \t]*+[\\"{]|"(?:backend|cloud)":')
# Text that is not written out, or a line of it that is not.
_UNSEEN_TEXT = re.compile(r'\A(?!<<|")|^"?[ \t]*+\$\{', re.MULTILINE)


def unit_state(config: Config) -> tuple[str, State | None]:
    """The state is None only where the unit is known to leave it to its module."""
    backend, state = _remote_state(config)
    if resolved(lambda: config.setter(_may_generate_backend)):
        return backend, _unresolved(backend, "generate", "unknown")
    if state is None and not _lacks_remote_state(config):
        return backend, State(locking="unknown")
    return backend, state


def backend_location(config: Config) -> str:
    setter = resolved(lambda: config.setter(Config.sets_remote_state))
    if setter is None:
        return ""
    body = setter.file.body
    is_argument = "remote_state" in body.arguments
    line = body.line_of("remote_state") if is_argument else body.blocks("remote_state")[0].line
    return f"{body.source.name}:{line}"


def _lacks_remote_state(config: Config) -> bool:
    return bool(resolved(lambda: config.setter(Config.sets_remote_state) is None))


def _may_generate_backend(config: Config) -> bool:
    body = config.file.body
    if "generate" in body.arguments:
        return True
    return any(map(_may_hold_backend, body.blocks("generate", 1)))


def _may_hold_backend(generate: Block) -> bool:
    if "contents" not in generate.arguments:
        return False
    text = generate.text_of("contents")
    # A provider's settings often come from a template, so there the file's name decides.
    path = generate.value("path")
    is_for_providers = isinstance(path, str) and ("provider" in path or "version" in path)
    return bool(_BACKEND_BLOCK.search(text) or (_UNSEEN_TEXT.search(text) and not is_for_providers))


def _remote_state(config: Config) -> tuple[str, State | None]:
    block = resolved(config.remote_state)
    if not isinstance(block, Members) or "backend" not in block:
        return "", None
    backend = known_text(block["backend"])
    if not backend or not backend.isidentifier():
        return "", None
    if (settings := _settings(block.get("config", Object()))) is not None:
        return backend, state_from(backend, dict(_flatten("", settings)))
    return backend, _unresolved(backend, "config", state_from(backend, {}).locking)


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
