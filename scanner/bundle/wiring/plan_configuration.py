"""Read a plan's `configuration`, skipping any part that is not shaped as Terraform writes it."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from scanner.bundle.wiring.traversals import Traversal
from scanner.bundle.wiring.uses import TOP_LEVEL, ArgumentUse, EnclosingBlock
from scanner.hcl import grammar as g

_INDEX = r'\[(?:[0-9.e+-]++|"' + g.many(r'[^"\\]|\\.') + r'")\]'
_TRAVERSAL = re.compile(g.ANY_NAME + g.many(rf"\.{g.ANY_NAME}|{_INDEX}")).fullmatch
_STEPS = re.compile(f"{_INDEX}|{g.ANY_NAME}").findall


class PlannedBlock(NamedTuple):
    """A resource or a module call."""

    expressions: dict[str, Any]
    for_each: list[Traversal]


class PlannedModule(NamedTuple):
    path: tuple[str, ...]
    """The names of the calls that lead to it."""
    source: str
    resources: dict[str, PlannedBlock]
    calls: dict[str, PlannedBlock]
    outputs: dict[str, list[Traversal]]


def modules(configuration: dict[str, Any]) -> Iterator[PlannedModule]:
    """Give each module before those that it calls."""
    pending: list[tuple[tuple[str, ...], Any, Any]] = [((), "", configuration.get("root_module"))]
    while pending:
        path, source, module = pending.pop()
        calls = _object(module, "module_calls")
        outputs = _object(module, "outputs")
        yield PlannedModule(
            path=path,
            source=source if isinstance(source, str) else "",
            resources=dict(_resources(module)),
            calls={name: _block(call) for name, call in calls.items()},
            outputs={name: _reads(_member(outputs[name], "expression")) for name in outputs},
        )
        for name, call in calls.items():
            pending.append(((*path, name), _member(call, "source"), _member(call, "module")))


def _member(parent: Any, key: str) -> Any:
    return parent.get(key) if isinstance(parent, dict) else None


def _object(parent: Any, key: str) -> dict[str, Any]:
    return found if isinstance(found := _member(parent, key), dict) else {}


def _array(parent: Any, key: str) -> list[Any]:
    return found if isinstance(found := _member(parent, key), list) else []


def _resources(module: Any) -> Iterator[tuple[str, PlannedBlock]]:
    for resource in _array(module, "resources"):
        address = _member(resource, "address")
        if isinstance(address, str) and resource.get("mode", "managed") in ("managed", "data"):
            yield address, _block(resource)


def _block(block: Any) -> PlannedBlock:
    for_each = _reads(_member(block, "for_each_expression"))
    return PlannedBlock(_object(block, "expressions"), for_each)


def is_expression(member: Any) -> bool:
    """Tell an argument from a nested block, which may have an argument named `references`."""
    return isinstance(member, dict) and (
        not member
        or member.keys() == {"constant_value"}
        or any(isinstance(item, str) for item in _array(member, "references"))
    )


def uses(name: str, member: Any) -> Iterator[ArgumentUse]:
    """Give an argument, or every argument at any depth in the nested blocks of one type."""
    pending = [(name, member, TOP_LEVEL)]
    while pending:
        name, member, place = pending.pop()
        if is_expression(member):
            yield ArgumentUse(name, place, _reads(member))
            continue
        for index, block in enumerate(member if isinstance(member, list) else [member]):
            if isinstance(block, dict):
                inside = EnclosingBlock(name, index)
                pending += ((key, block[key], inside) for key in block if key != "constant_value")


def _reads(expression: Any) -> list[Traversal]:
    """The plan follows each reference with its prefixes. One that is left over was written."""
    texts = _array(expression, "references")
    if not texts:
        return []
    listed = Counter(_split(text) for text in texts if isinstance(text, str))
    written = dict(listed)
    for steps, times in listed.items():
        if steps[:-1] in written:
            written[steps[:-1]] -= times
    return [steps for steps, times in written.items() if times > 0 and len(steps) > 1]


@functools.lru_cache(maxsize=4096)
def _split(text: str) -> Traversal:
    return tuple(_STEPS(text)) if _TRAVERSAL(text) else ()
