"""Evaluate a module's `provider` blocks, whose settings can change every resource in it."""

from functools import partial

from scanner.configuration.bodies import body_of, place_of
from scanner.expansion.arguments import evaluate_body
from scanner.expansion.module_scope import UNBOUND, ModuleScope
from scanner.expansion.results import Unseen
from scanner.hcl.blocks import Block
from scanner.lang.values import Value

_WHY = "a provider's settings can update or replace every resource that it manages."


def declare_providers(scope: ModuleScope) -> None:
    for block in scope.module.declared.named("provider"):
        alias = block.value("alias")
        name = block.labels[0] + (f".{alias}" if isinstance(alias, str) else "")
        lazy = scope.declare("provider", name, place_of(block), partial(_settings, block, scope))
        lazy.is_muted = True  # Terraform evaluates only the providers that are used.


def _settings(block: Block, scope: ModuleScope) -> Value:
    lazy = scope.run.scheduler.current
    settings = evaluate_body(body_of(block, without=("alias", "version")), scope, UNBOUND)
    name = lazy.address.removeprefix(scope.prefix)
    unseen = Unseen("setting", lazy.address, scope.path, name, None, lazy.place, settings, _WHY)
    scope.run.results.unseen.append(unseen)
    return True
