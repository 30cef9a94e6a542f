"""Write a root as `terraform show -json` would write its first plan, for Conftest and OPA."""

from typing import Any

from scanner.expansion.publishing import Publisher
from scanner.expansion.results import Path, Planned, Results, with_key
from scanner.facts.instances import Instance
from scanner.loader.module import LoadedModule, ResourceBlock
from scanner.loader.requirements import provider_of, required_providers
from scanner.terraform.registry_source import BUILT_IN_PROVIDER, DEFAULT_REGISTRY

JsonObject = dict[str, Any]

_FORMAT_VERSION = "1.2"
_LANGUAGE_VERSION = "1.15.0"


def first_plan(results: Results, publisher: Publisher) -> JsonObject:
    """Data sources are left out, as a plan leaves out those that it could read."""
    changes = []
    modules: dict[Path, JsonObject] = {(): {}}
    for planned, instance in publisher.instances():
        if instance.mode == "managed":
            identity = _identity(planned, instance)
            values = {"values": instance.values, "sensitive_values": instance.sensitive}
            _module(modules, planned.path).setdefault("resources", []).append(identity | values)
            within = {"module_address": _address(planned.path)} if planned.path else {}
            change = _creation(instance.values, instance.unknown, instance.sensitive)
            changes.append(identity | within | {"change": change})
    outputs = {name: publisher.output(name, value) for name, value in results.outputs.items()}
    planned_outputs = {
        name: {"sensitive": bool(each.sensitive)} | ({} if each.unknown else {"value": each.data})
        for name, each in outputs.items()
    }
    return {
        "format_version": _FORMAT_VERSION,
        "terraform_version": _LANGUAGE_VERSION,
        "planned_values": {"outputs": planned_outputs, "root_module": modules[()]},
        "resource_changes": changes,
        "output_changes": {name: _creation(*each) for name, each in outputs.items()},
        "applyable": not results.problems,
        "complete": not (results.undecided or results.problems),
        "errored": bool(results.problems),
    }


def _identity(planned: Planned, instance: Instance) -> JsonObject:
    return {
        "address": instance.address,
        "mode": instance.mode,
        "type": instance.type,
        "name": planned.resource.name,
        **({} if planned.key is None else {"index": planned.key}),
        "provider_name": _provider(planned.resource, planned.module),
    }


def _creation(after: Any, unknown: Any, sensitive: Any) -> JsonObject:
    return {
        "actions": ["create"],
        "before": None,
        **({} if unknown is True else {"after": after}),
        "after_unknown": unknown,
        "before_sensitive": False,
        "after_sensitive": sensitive,
    }


def _module(modules: dict[Path, JsonObject], path: Path) -> JsonObject:
    if path not in modules:
        modules[path] = {"address": _address(path)}
        _module(modules, path[:-1]).setdefault("child_modules", []).append(modules[path])
    return modules[path]


def _address(path: Path) -> str:
    return ".".join(with_key(f"module.{name}", key) for name, key in path)


def _provider(resource: ResourceBlock, module: LoadedModule) -> str:
    name = provider_of(resource.block, resource.type)
    sources = (each.source for each in required_providers(module.declared) if each.name == name)
    source = next(filter(None, sources), BUILT_IN_PROVIDER if name == "terraform" else name).lower()
    missing = [DEFAULT_REGISTRY, "hashicorp"][: max(2 - source.count("/"), 0)]
    return "/".join([*missing, source])
