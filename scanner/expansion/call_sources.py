"""Which module a call asks for, and how to show that."""

from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.results import (
    FAILED,
)
from scanner.expansion.tree import ModuleInTree, literal_request
from scanner.lang.numbers import number_text
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import (
    Null,
    Unknown,
    is_number,
)
from scanner.loader.calls import ModuleRequest
from scanner.loader.module import CallBlock
from scanner.secrets.urls import mask_secrets


def request_of(
    call: CallBlock, caller: ModuleScope, branch: ModuleInTree
) -> ModuleRequest | Unknown:
    return literal_request(call, branch) or _computed_request(call, caller, branch)


def _computed_request(
    call: CallBlock, caller: ModuleScope, branch: ModuleInTree
) -> ModuleRequest | Unknown:
    if "source" not in call.meta:
        return FAILED  # Loading the module reports it.
    texts = []
    for name in ("source", "version"):
        value = caller.evaluate(call.meta[name]) if name in call.meta else ""
        if is_number(value):
            value = number_text(value)
        if not isinstance(value, (str, Null)):
            return unknown_from(name, value, FAILED)
        texts.append(value if isinstance(value, str) else "")
    return ModuleRequest((*branch.located.key, call.name), *texts)


def shown_source(call: CallBlock, request: ModuleRequest) -> str:
    """Nothing says which part of a computed source is a secret."""
    return mask_secrets(request.source) if call.literal_source else "a computed source"
