"""Where a module keeps its state, and which other states it reads."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.configuration.declarations import Declarations
from scanner.configuration.diagnostics import Diagnostics
from scanner.facts.model import RemoteState, State
from scanner.hcl.blocks import Block, Computed, Value
from scanner.terraform.backends import locking, state_settings

Written = dict[str, str | None]

GROUPS = ("workspaces", "endpoints")


class Backend(NamedTuple):
    type: str
    block: Block


def find_backend(declared: Declarations, diagnostics: Diagnostics) -> Backend | None:
    """A module has one `backend` or `cloud` block, which the last override replaces whole."""
    backends = list(_backends(declared.unnamed("terraform"), diagnostics))
    for repeated in backends[1:]:
        cure = f"Terraform refuses this: {backends[0].block.source.name} has one too. Remove one."
        diagnostics.warning(repeated.block, "Repeated backend", cure)
    candidates = [*backends[:1], *_backends(declared.terraform_overrides, diagnostics)]
    return candidates[-1] if candidates else None


def _backends(terraform_blocks: Iterable[Block], diagnostics: Diagnostics) -> Iterator[Backend]:
    for terraform in terraform_blocks:
        for block in terraform.blocks("backend", 1):
            if len(block.labels) == 1:
                yield Backend(block.labels[0], block)
            else:
                cure = "A backend block takes one label: its type."
                diagnostics.error(block, "Wrong number of labels on backend", cure)
        for block in terraform.blocks("state_store", 1):
            yield Backend("state_store", block)
        for block in terraform.blocks("cloud"):
            yield Backend("cloud", block)


def state(backend: Backend) -> State:
    return state_from(backend.type, _written_in(backend.block))


def state_from(type: str, written: Written) -> State:
    return State(settings=state_settings(type, written), locking=locking(type, written))


def remote_states(data_blocks: Iterable[Block]) -> Iterator[RemoteState]:
    for block in data_blocks:
        type, name = block.labels
        if type == "terraform_remote_state":
            backend = _setting(block.value("backend")) or ""
            yield RemoteState(name, backend, state_settings(backend, _remote_config(block)))
        elif type == "tfe_outputs":
            written = {"workspaces.name": _setting(block.value("workspace"))}
            if "organization" in block.arguments:
                written["organization"] = _setting(block.value("organization"))
            yield RemoteState(name, "remote", state_settings("remote", written))


def _remote_config(block: Block) -> Written:
    if "config" in block.arguments:
        return dict(_flatten("", block.value("config")))
    old_style = block.blocks("config")
    return _written_in(old_style[0]) if old_style else {}


def _written_in(block: Block) -> Written:
    written = dict(_flatten("", {name: block.value(name) for name in block.arguments}))
    if block.has_blocks:
        for type in GROUPS:
            for nested in block.blocks(type):
                written |= _flatten(type, {name: nested.value(name) for name in nested.arguments})
    return written


def _flatten(path: str, value: Value) -> Iterator[tuple[str, str | None]]:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]  # How JSON may write a nested block.
    if isinstance(value, dict) and path in ("", *GROUPS):
        for name, inner in value.items():
            yield from _flatten(f"{path}.{name}" if path else name, inner)
    elif value is not None:
        yield path, _setting(value)


def _setting(value: Value) -> str | None:
    if value is None or isinstance(value, Computed | list | dict):
        return None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return None if "${" in text else text
