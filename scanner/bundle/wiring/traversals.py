"""List an expression's references as a plan writes them, also past computed indexes and splats."""

import json
from collections.abc import Iterator

from scanner.hcl.parser import nodes as n
from scanner.lang.references import references
from scanner.terraform.addresses import without_templates

Traversal = tuple[str, ...]
"""A name and its steps: `a.b[0].c` is `("a", "b", "[0]", "c")`."""

ANY_INDEX = "[*]"
"""A splat, or an index that is computed."""

_Access = n.Attribute | n.Index | n.Splat


def traversals(tree: n.Node) -> list[Traversal]:
    """Give each name that has steps and that no `for` binds."""
    accesses = {id(node.source): node for node in n.walk(tree) if isinstance(node, _Access)}
    found = (
        (reference.name, *map(_spell, reference.steps), *_steps_after(reference, accesses))
        for reference in references(tree)
    )
    return [steps for steps in found if len(steps) > 1]


def _steps_after(node: n.Node, accesses: dict[int, _Access]) -> Iterator[str]:
    """`accesses` has, by a node's id, the step that is taken from it."""
    while access := accesses.get(id(node)):
        if isinstance(access, n.Attribute):
            yield access.name
        elif isinstance(access, n.Index):
            key = access.key.value if isinstance(access.key, n.Literal) else None
            yield ANY_INDEX if key is None or isinstance(key, bool) else _spell(n.Key(key))
        else:
            yield ANY_INDEX
            item = access.each
            while isinstance(item, _Access):
                item = item.source
            yield from _steps_after(item, accesses)
        node = access


def _spell(step: str | n.Key) -> str:
    if isinstance(step, str):
        return step
    return f"[{without_templates(json.dumps(step.value, ensure_ascii=False))}]"
