"""Where a module keeps its state, and which other states it reads."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.facts.model import RemoteState, State
from scanner.hcl.blocks import Block
from scanner.loader.backend_settings import Written, flatten, setting, written_in
from scanner.loader.declarations import Declarations
from scanner.loader.diagnostics import Diagnostics
from scanner.terraform.backends import locking, state_settings


class ScannedBackend(NamedTuple):
    type: str
    block: Block


def find_backend(declared: Declarations, diagnostics: Diagnostics) -> ScannedBackend | None:
    """A module has one `backend` or `cloud` block, which the last override replaces whole."""
    backends = list(_backends(declared.unnamed("terraform"), diagnostics))
    for repeated in backends[1:]:
        cure = f"Terraform refuses this: {backends[0].block.source.name} has one too. Remove one."
        diagnostics.warning(repeated.block, "Repeated backend", cure)
    candidates = [*backends[:1], *_backends(declared.terraform_overrides, diagnostics)]
    return candidates[-1] if candidates else None


def _backends(
    terraform_blocks: Iterable[Block], diagnostics: Diagnostics
) -> Iterator[ScannedBackend]:
    for terraform in terraform_blocks:
        for block in terraform.blocks("backend", 1):
            if len(block.labels) == 1:
                yield ScannedBackend(block.labels[0], block)
            else:
                cure = "A backend block takes one label: its type."
                diagnostics.error(block, "Wrong number of labels on backend", cure)
        for block in terraform.blocks("state_store", 1):
            yield ScannedBackend("state_store", block)
        for block in terraform.blocks("cloud"):
            yield ScannedBackend("cloud", block)


def state(backend: ScannedBackend) -> State:
    return state_from(backend.type, written_in(backend.block))


def state_from(type: str, written: Written) -> State:
    return State(settings=state_settings(type, written), locking=locking(type, written))


def remote_states(data_blocks: Iterable[Block]) -> Iterator[RemoteState]:
    for block in data_blocks:
        type, name = block.labels
        if type == "terraform_remote_state":
            backend = setting(block.value("backend")) or ""
            yield RemoteState(name, backend, state_settings(backend, _remote_config(block)))
        elif type == "tfe_outputs":
            written = {"workspaces.name": setting(block.value("workspace"))}
            if "organization" in block.arguments:
                written["organization"] = setting(block.value("organization"))
            yield RemoteState(name, "remote", state_settings("remote", written))


def _remote_config(block: Block) -> Written:
    if "config" in block.arguments:
        return dict(flatten("", block.value("config")))
    old_style = block.blocks("config")
    return written_in(old_style[0]) if old_style else {}
