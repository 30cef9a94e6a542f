"""Reading and writing addresses."""

import pytest

from scanner.terraform.addresses import ANY_KEY, Step, leading_calls, parse_address, spell

LITERAL = {
    "t.a": [("t.a", None)],
    "t.a[12]": [("t.a", 12)],
    't.a["0"]': [("t.a", "0")],
    r't.a["x.y[\"]\\"]': [("t.a", 'x.y["]\\')],
    'module.m["é"].module.n[0].t.a': [("module.m", "é"), ("module.n", 0), ("t.a", None)],
    "module.data.data.t.a": [("module.data", None), ("data.t.a", None)],
    "module.m": [("module.m", None)],
}
RESPELLED = {
    "resource.t.a": [("t.a", None)],
    "t.a[each.key]": [("t.a", ANY_KEY)],
    'module.m[local.k["]"]].t.a': [("module.m", ANY_KEY), ("t.a", None)],
}


@pytest.mark.parametrize(("text", "steps"), (LITERAL | RESPELLED).items())
def test_parse(text, steps):
    assert parse_address(text) == tuple(Step(*step) for step in steps)


@pytest.mark.parametrize("text", LITERAL)
def test_spelling_is_kept(text):
    assert spell(parse_address(text)) == text


@pytest.mark.parametrize("text", ["", "t", "t.a.id", "t.a[", "t.a[0]x", "module.m.", "t.a.t.b"])
def test_not_an_address(text):
    assert parse_address(text) is None


@pytest.mark.parametrize("text", [r't.a["\ud800"]', "module.\ud800.t.a"])
def test_half_a_character_is_in_no_address(text):
    assert parse_address(text) is None


def test_unknown_keys_are_left_out():
    assert spell(parse_address("module.m[each.key].t.a[0]")) == "module.m.t.a[0]"


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ('module.m["a.b"].module.n[0].var.size.unit', 'module.m["a.b"].module.n[0]'),
        ("module.m[*].t.a", "module.m"),
        ("module.m", "module.m"),
        ("t.a", ""),
        ("the root", ""),
    ],
)
def test_leading_calls(text, calls):
    assert spell(leading_calls(text)) == calls
