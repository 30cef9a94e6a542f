"""Follow `provider` blocks and `providers` arguments, which can change many resources."""

from functools import partial

from scanner.expansion.arguments import evaluate_body
from scanner.expansion.module_scope import NO_BLOCK_NAMES, ModuleScope
from scanner.expansion.results import Planned, Results, Unseen
from scanner.hcl.blocks import Block
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.hcl.problems import BadSyntax
from scanner.lang.references import leading_names
from scanner.lang.values import Object, Value
from scanner.loader.bodies import body_of, place_of
from scanner.loader.module import CallBlock

_WHY = "a provider's settings can update or replace every resource that it manages."


def declare_providers(scope: ModuleScope) -> None:
    for block in scope.module.declared.named("provider"):
        alias = block.value("alias")
        name = block.labels[0] + (f".{alias}" if isinstance(alias, str) else "")
        work = partial(_settings, block, name, scope)
        lazy = scope.declare("provider", name, place_of(block), work)
        lazy.is_muted = True  # Terraform evaluates only the providers that are used.


def _settings(block: Block, name: str, scope: ModuleScope) -> Value:
    lazy = scope.run.scheduler.current
    settings = evaluate_body(body_of(block, without=("alias", "version")), scope, NO_BLOCK_NAMES)
    results = scope.run.results
    results.note("", settings)
    results.providers[scope.path, name] = settings
    if scope.run.options.comparing:
        own = lazy.address.removeprefix(scope.prefix)
        unseen = Unseen("setting", lazy.address, scope.path, own, None, lazy.place, settings, _WHY)
        results.unseen.append(unseen)
    return True


def providers_passed(call: CallBlock, caller: ModuleScope) -> dict[str, str]:
    """Give what each name stands for in the module, in the root's terms, unless that is itself."""
    passed = {name: caller.providers.get(each, each) for name, each in _renamed(call).items()}
    return {name: each for name, each in {**caller.providers, **passed}.items() if name != each}


def settings_for(instance: Planned, results: Results) -> Object | None:
    """Give the settings of the provider that manages an instance, or None if they are unknown."""
    resource, path = instance.resource, instance.path
    name = resource.block.reference("provider")
    if name is None and "provider" in resource.meta:
        return None
    name = name or resource.type.partition("_")[0]
    # A block with no settings only says that the module expects the provider from its caller.
    while not (settings := results.providers.get((path, name))):
        names = tuple(step for step, _ in path)
        if not results.modules[names][0].is_whole:
            return None
        if not path:
            return Object() if settings is not None or "." not in name else None
        call = results.modules[names[:-1]][0].calls[names[-1]]
        path, name = path[:-1], _renamed(call).get(name, name)
    return settings


def _renamed(call: CallBlock) -> dict[str, str]:
    """Give the call's `providers` argument: the caller's name for each of the module's."""
    try:
        given = call.meta["providers"].constant_node() if "providers" in call.meta else None
    except BadSyntax:
        given = None
    pairs = given.pairs if isinstance(given, n.ObjectOf) else []
    return {_name(key): _name(each) for key, each in pairs}


def _name(node: Node) -> str:
    if isinstance(node, n.Reference):
        return ".".join(leading_names(node))
    return (
        str(node.value) if isinstance(node, n.Literal) else "".join(map(_name, node.children()[:1]))
    )
