"""Expressions give Terraform's value or none, whichever reader takes them apart."""

import pytest

from scanner.hcl.blocks import Source
from scanner.hcl.evaluator import Budget, Scope, evaluate, lazy_arguments
from scanner.hcl.nodes import Node
from scanner.hcl.reader.native import read_native
from scanner.hcl.trees import expression_tree
from scanner.hcl.values import Lazy, as_string

LOCALS = """
v = "1.2.0"
m = { a = "x", (local.v) = 2, bad = var.x, odd = "%{ if true ~} a %{ endif }" }
l = ["p", "q"]
loop = "a${local.loop}"
"""
VALUES = {
    r'"v${local.v} \"$${x}\" é"': 'v1.2.0 "${x}" é',
    '"${local.m.a} ${local.m["1.2.0"]} ${local.l[1]}"': "x 2 q",
    "local.l.0": "p",
    '(local.v == "1.2.0"\n && !false ? " a" : var.x)': " a",
    '1 == "1"': "false",
    "1 + 2 * 3 - -1": "8",
    "1.50": "1.5",
    'format("%s-%d%%", upper("a"), 3)': "A-3%",
    'format("%s%s", local.l...)': "pq",
    'join("/", reverse(concat(local.l, split(",", "r,s"))))': "s/r/q/p",
    'replace(trimprefix("v1.2", "v"), ".", "-")': "1-2",
    'merge(local.m, null, { a = "y" }).a': "y",
    'lookup(local.m, "z", "d")': "d",
    'try(local.m.z, local.l[2], "d")': "d",
    'try({ a = local.m.z, b = "x" }, { b = "y" }).b': "y",
    'coalesce("", null, basename(dirname("a/b/c")))': "b",
    "element(local.l, length(local.l) + 1)": "q",
}
UNRESOLVED = [
    "var.x",
    "local.loop",
    "local.m.odd",
    'try(local.m.bad, "d")',
    'try(get_env("A"), "d")',
    'lookup(local.m, "bad", "d")',
    'var.x ? "a" : "a"',
    'replace("a", "/a/", "b")',
    'format("%05s", "a")',
    "lower()",
    "[for x in local.l : x][0]",
    "local.l[*][0]",
    '"a${null}"',
    "1 +" * 5000 + " 1",
]


def value(node, text=LOCALS):
    body = read_native(Source("locals", text))
    setters = dict.fromkeys(body.arguments, body)
    scope = Scope({"local": Lazy(lambda: lazy_arguments(setters, scope))}, Budget())
    return node and scope.budget.resolve(lambda: as_string(evaluate(node, scope)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [*VALUES.items(), *((text, None) for text in UNRESOLVED)],
    ids=lambda text: str(text)[:40],
)
def test_both_readers_give_the_value(text, expected):
    assert value(Node("text", text)) == expected
    assert value(expression_tree(text)) == expected


@pytest.mark.parametrize(
    ("first", "step", "wanted"),
    [
        ('"ab"', '"${@}${@}"', "local.n20"),
        ('["a"]', "concat(@, @)", "length(local.n20)"),
        ('"aa"', 'replace(@, "a", @)', "local.n20"),
        ('"a"', "lower(@)", "local.n999"),
    ],
)
def test_runaway_values_are_unresolved(first, step, wanted):
    steps = (f"n{n + 1} = {step.replace('@', f'local.n{n}')}\n" for n in range(999))
    assert value(Node("text", wanted), f"n0 = {first}\n{''.join(steps)}") is None


def test_a_tree_names_what_a_for_binds():
    tree = expression_tree("{ for k, v in a : k => v }")
    assert (tree.kind, tree.value, tree.parts[0]) == ("for", "k,v", Node("variable", "a"))
    assert expression_tree("a b") is None
