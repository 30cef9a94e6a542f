"""A unit's backend and state, from its `remote_state`."""

import re
from collections.abc import Iterator
from functools import partial

from scanner.facts.model import Locking, State
from scanner.hcl.blocks import Block
from scanner.hcl.evaluator import Budget
from scanner.hcl.values import Lazy, as_object, as_visible
from scanner.scan.layout import as_text
from scanner.scan.states import GROUPS, state_from
from scanner.scan.terragrunt.config import Config
from scanner.terraform.backends import BACKENDS, UNRESOLVED

_MAX_SETTINGS = 100
_BACKEND_BLOCK = re.compile(r'\b(?:backend|cloud|state_store)[ \t]*+[\\"{]|"(?:backend|cloud)":')
# Text that is not written out, or a line of it that is not.
_UNSEEN_TEXT = re.compile(r'\A(?!<<|")|^"?[ \t]*+\$\{', re.MULTILINE)


def unit_state(config: Config) -> tuple[str, State | None]:
    """The state is None only where the unit is known to leave it to its module."""
    backend, state = _remote_state(config)
    if config.scope.budget.resolve(lambda: config.setter(_may_generate_backend)):
        return backend, _unresolved(backend, "generate", "unknown")
    if state is None and not _lacks_remote_state(config):
        return backend, State(locking="unknown")
    return backend, state


def backend_location(config: Config) -> str:
    setter = config.scope.budget.resolve(lambda: config.setter(Config.sets_remote_state))
    if setter is None:
        return ""
    body = setter.file.body
    is_argument = "remote_state" in body.arguments
    line = body.line_of("remote_state") if is_argument else body.blocks("remote_state")[0].line
    return f"{body.source.name}:{line}"


def _lacks_remote_state(config: Config) -> bool:
    budget = config.scope.budget
    return bool(budget.resolve(lambda: config.setter(Config.sets_remote_state) is None))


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
    budget = config.scope.budget
    block = budget.resolve(lambda: as_object(config.remote_state()))
    if not block or "backend" not in block:
        return "", None
    backend = budget.resolve(lambda: as_visible(block["backend"].get()))
    if not backend or not backend.isidentifier():
        return "", None
    settings = _object(block["config"], budget) if "config" in block else {}
    if settings is not None:
        return backend, state_from(backend, dict(_flatten("", settings, budget)))
    return backend, _unresolved(backend, "config", state_from(backend, {}).locking)


def _unresolved(backend: str, cause: str, locking: Locking) -> State:
    """No setting is known, so none may read as its default."""
    return State(settings={UNRESOLVED: cause} if backend in BACKENDS else {}, locking=locking)


def _object(value: Lazy, budget: Budget) -> dict[str, Lazy] | None:
    found = budget.resolve(lambda: as_object(value.get()))
    return found if found is not None and len(found) <= _MAX_SETTINGS else None


def _flatten(
    prefix: str, settings: dict[str, Lazy], budget: Budget
) -> Iterator[tuple[str, str | None]]:
    for name, value in settings.items():
        if not prefix and name in GROUPS and (group := _object(value, budget)) is not None:
            yield from _flatten(f"{name}.", group, budget)
        elif (texts := budget.resolve(partial(_texts, value))) is None:
            yield prefix + name, None
        else:
            yield from ((prefix + name, text) for text in texts)


def _texts(value: Lazy) -> list[str]:
    """A null setting is as good as absent, which is not the same as unresolved."""
    return [] if value.get() is None else [as_text(as_visible(value.get()))]
