"""Find what an expression refers to, without evaluating it."""

from collections.abc import Iterator

from scanner.hcl.parser.nodes import Call, For, Key, Node, Reference


def references(top: Node) -> Iterator[Reference]:
    """Give, in the order written, each reference whose name no `for` around it binds."""
    pending: list[tuple[Node, frozenset[str]]] = [(top, frozenset())]
    while pending:
        node, bound = pending.pop()
        if isinstance(node, Reference):
            if node.name not in bound:
                yield node
        elif isinstance(node, For):
            inside = bound | {node.key_name, node.value_name}
            pending += [(child, inside) for child in reversed(node.children()[1:])]
            pending.append((node.collection, bound))
        elif isinstance(node, Call) and node.name.removeprefix("core::") == "convert":
            pending += [(child, bound) for child in node.arguments[:1]]  # The second is a type.
        else:
            pending += [(child, bound) for child in reversed(node.children())]


def leading_names(reference: Reference) -> list[str]:
    """Give a reference's names up to its first index: `a.b[0].c` has `a` and `b`."""
    names = [reference.name]
    for step in reference.steps:
        if isinstance(step, Key):
            break
        names.append(step)
    return names
