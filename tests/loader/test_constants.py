"""What literals and locals decide has Terraform's value, and anything else has none."""

import pytest

from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.native import read_native
from scanner.loader.constants import Constants

LOCALS = """
v = "1.2.0"
m = { a = "x", (local.v) = 2, bad = var.x, odd = "%{ if true ~} a %{ endif }" }
l = ["p", "q"]
loop = "a${local.loop}"
tier = true ? 1 : "x"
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
    'local.tier == "1"': "true",
    "local.m.odd": "a ",
    'replace("a", "/a/", "b")': "b",
    "[for x in local.l : upper(x)][0]": "P",
    'lookup(local.m, "a", "d")': "x",
    "try(local.m, {}).a": "x",
    'length("👍🏽é")': "2",
    'yamldecode("refs: [v1, v2]").refs[1]': "v2",
    "null": "",
}
UNKNOWN = [
    "var.x",
    "local.loop",
    "local.absent",
    "local.l",
    'try(local.m.bad, "d")',
    'try(get_env("A"), "d")',
    'try({ a = var.x.y, b = "x" }, { b = "y" }).b',
    'lookup(local.m, "bad", "d")',
    'var.x ? "a" : "a"',
    'sensitive("a")',
    'file("main.tf")',
    'try(file("absent.tf"), "d")',
    "timestamp()",
    "lower()",
    '"a${null}"',
    "1 +" * 5000 + " 1",
]


def value(expression, setters=LOCALS):
    body = read_native(SourceText("main.tf", f"{setters}wanted = {expression}\n"))
    assert not body.source.problems
    return Constants(dict.fromkeys(body.arguments, body)).text(body, "wanted")


@pytest.mark.parametrize(
    ("text", "expected"),
    [*VALUES.items(), *((text, None) for text in UNKNOWN)],
    ids=lambda text: str(text)[:40],
)
def test_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("first", "step", "wanted"),
    [
        ('"ab"', '"${@}${@}"', "local.n35"),
        ('["a"]', "concat(@, @)", "length(local.n35)"),
        ('"aa"', 'replace(@, "a", @)', "local.n20"),
        ('"a"', "lower(@)", "local.n999"),
    ],
)
def test_runaway_values_are_unknown(first, step, wanted):
    steps = (f"n{n + 1} = {step.replace('@', f'local.n{n}')}\n" for n in range(999))
    assert value(wanted, f"n0 = {first}\n{''.join(steps)}") is None
