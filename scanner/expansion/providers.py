"""Follow `provider` blocks and `providers` arguments, which can change many resources."""

from functools import partial

from scanner.configuration.bodies import body_of, place_of
from scanner.configuration.module import Call
from scanner.expansion.arguments import evaluate_body
from scanner.expansion.module_scope import UNBOUND, ModuleScope
from scanner.expansion.results import Unseen
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.hcl.problems import BadSyntax
from scanner.lang.references import leading_names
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


def providers_passed(call: Call, caller: ModuleScope) -> dict[str, str]:
    """Give what each name stands for in the module, in the root's terms, unless that is itself."""
    try:
        given = call.meta["providers"].constant_node() if "providers" in call.meta else None
    except BadSyntax:
        given = None
    pairs = given.pairs if isinstance(given, n.ObjectOf) else []
    passed = {_name(key): caller.providers.get(_name(each), _name(each)) for key, each in pairs}
    return {name: each for name, each in {**caller.providers, **passed}.items() if name != each}


def _name(node: Node) -> str:
    if isinstance(node, n.Reference):
        return ".".join(leading_names(node))
    return (
        str(node.value) if isinstance(node, n.Literal) else "".join(map(_name, node.children()[:1]))
    )
