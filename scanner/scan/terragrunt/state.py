"""A unit's backend and state, from its `remote_state`."""

from collections.abc import Iterator
from functools import partial

from scanner.facts.model import State
from scanner.hcl.evaluator import Budget
from scanner.hcl.values import Lazy, as_object, as_visible
from scanner.scan.layout import as_text
from scanner.scan.states import GROUPS, state_from
from scanner.scan.terragrunt.config import Config
from scanner.terraform.backends import BACKENDS, UNRESOLVED

_MAX_SETTINGS = 100


def unit_state(config: Config) -> tuple[str, State | None]:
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
    # No setting is known, so none may read as its default.
    state = state_from(backend, {})
    if backend in BACKENDS:
        state = State(settings={UNRESOLVED: "config"}, locking=state.locking)
    return backend, state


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
