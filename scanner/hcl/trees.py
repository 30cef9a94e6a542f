"""An expression's whole tree, by python-hcl2. No other module imports that library.

It is imported on first use. It keeps its parser tables in a file beside itself, and builds them
anew where it can't write that file, or finds it half written.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from scanner.hcl.blocks import Computed
from scanner.hcl.nodes import Node, access, literal
from scanner.hcl.reader import literals

if TYPE_CHECKING:
    from lark import Tree

_Tree: TypeAlias = "Tree[Any]"

# Some of python-hcl2's patterns take quadratic time.
MAX_LENGTH = 16_384

_NAMES = ("identifier", "keyword", "literal_value")
_WRAPPERS = ("expr_term", "interpolation", "braces_index")


@functools.lru_cache(maxsize=4096)
def expression_tree(text: str) -> Node | None:
    """Give None for what python-hcl2 can't read. A heredoc that is no literal stays `text`."""
    if len(text) > MAX_LENGTH:
        return None
    from hcl2.parser import parser
    from lark.exceptions import LarkError

    try:
        [body] = _branches(parser().parse(f"x = {text}\n"))
        [attribute] = _branches(body)
        return _node(_branches(attribute)[1])
    except (LarkError, RecursionError, ValueError):
        return None


def _branches(tree: _Tree) -> list[_Tree]:
    subtrees = (child for child in tree.children if not isinstance(child, str | None))
    return [subtree for subtree in subtrees if subtree.data != "new_line_or_comment"]


def _word(tree: _Tree) -> str:
    return str(tree.children[0])


def _nodes(trees: list[_Tree]) -> tuple[Node, ...]:
    return tuple(map(_node, trees))


def _node(tree: _Tree) -> Node:
    while tree.data in _WRAPPERS:
        [tree] = _branches(tree)
    return _BY_RULE.get(tree.data, _other)(tree)


def _other(tree: _Tree) -> Node:
    return Node("other", None, _nodes(_branches(tree)))


def _decoded(tree: _Tree) -> Node:
    value = literals.decode(_word(tree))
    if isinstance(value, Computed | list | dict):
        return Node("text", _word(tree))
    return literal(value)


def _string_part(tree: _Tree) -> Node:
    if inner := _branches(tree):
        return _node(inner[0])
    text = _word(tree)
    if text.startswith(("$${", "%%{")) and "{" in text[3:]:
        raise ValueError("python-hcl2 takes an interpolation after an escape for text")
    return literal(literals.unescape(text))


def _step(tree: _Tree) -> Node:
    collection, key = _nodes(_branches(tree))
    return access(collection, key)


def _call(tree: _Tree) -> Node:
    branches = _branches(tree)
    name = "::".join(_word(branch) for branch in branches if branch.data == "identifier")
    if branches[-1].data != "arguments":
        return Node("call", name)
    *arguments, last = _nodes(_branches(branches[-1]))
    if "..." in branches[-1].children:
        last = Node("expansion", None, (last,))
    return Node("call", name, (*arguments, last))


def _key(tree: _Tree) -> Node:
    """A bare name is itself. In parentheses it is a variable."""
    [key] = _branches(tree)
    name = _branches(key)[0] if key.data == "expr_term" else key
    return literal(_word(name)) if name.data in _NAMES else _node(key)


def _object(tree: _Tree) -> Node:
    return Node("object", None, _nodes([p for item in _branches(tree) for p in _branches(item)]))


def _binary(tree: _Tree) -> Node:
    left, term = _branches(tree)
    operator, right = _branches(term)
    # An operator that starts a line comes with the line break or comment before it.
    symbol = _word(operator).rpartition("*/")[2].split()[-1]
    return Node("operation", symbol, _nodes([left, right]))


def _for(tree: _Tree) -> Node:
    intro, *rest = _branches(tree)
    *names, collection = _branches(intro)
    return Node("for", ",".join(map(_word, names)), _nodes([collection, *rest]))


_BY_RULE: dict[str, Callable[[_Tree], Node]] = {
    "literal_value": _decoded,
    "int_lit": _decoded,
    "float_lit": _decoded,
    "heredoc_template": _decoded,
    "heredoc_template_trim": _decoded,
    "identifier": lambda tree: Node("variable", _word(tree)),
    "string": lambda tree: Node("template", None, _nodes(_branches(tree))),
    "string_part": _string_part,
    "get_attr_expr_term": _step,
    "index_expr_term": _step,
    "get_attr": lambda tree: literal(_word(_branches(tree)[0])),
    "short_index": lambda tree: literal(int(str(tree.children[1]))),
    "function_call": _call,
    "tuple": lambda tree: Node("tuple", None, _nodes(_branches(tree))),
    "object": _object,
    "object_elem_key": _key,
    "unary_op": lambda tree: Node("operation", _word(tree), _nodes(_branches(tree))),
    "binary_op": _binary,
    "conditional": lambda tree: Node("conditional", None, _nodes(_branches(tree))),
    "for_tuple_expr": _for,
    "for_object_expr": _for,
}
