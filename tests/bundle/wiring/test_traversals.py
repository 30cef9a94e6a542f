"""The names that an expression reads."""

import json

import pytest

from scanner.bundle.wiring.traversals import traversals
from scanner.hcl.parser import parse_expression, parse_json, parse_template
from scanner.hcl.problems import BadSyntax

CASES = {
    'a.b[0].c["k"]': 'a.b[0].c["k"]',
    "a.b.0.c + a.d.*.e - a.f[*].g": "a.b[0].c a.d[*].e a.f[*].g",
    'a.b[*].c[0][*].d["k"] + (a.e).f': 'a.b[*].c[0][*].d["k"] a.e',
    "a.b[c.d[e.f]].g": "a.b[*].g c.d[*] e.f",
    'a.b["x${c.d}"].e': "a.b[*].e c.d",
    r'a.b["\u00e9\"$${"]': r'a.b["é\"$${"]',
    "(a\n  .b # c.d\n  [0] /* e.f */ .g // h.i\n)": "a.b[0].g",
    "f(a.b...).c.d + provider::p::g(e.f)[0].h.i + 1.5e3": "a.b e.f",
    r'"a.b $${c.d} %%{ if e.f } \"g.h\\${i.j}# ${"k.l${m.n}"}"': "i.j m.n",
    '{ a = b.c, "d.e" : f.g, (h.i) = j.k ? l.m : n.o }': "b.c f.g h.i j.k l.m n.o",
    "[for k, v in v.all : v.id if k.x != a.b]": "v.all a.b",
    "[[for v in a.b ? v.c : v.d : v.id], v.e]": "a.b v.c v.d v.e",
    "{ for /* a */ v in a.b : v.k => [for w in v.l : w.m[a.c]]... if [a.d][0] }": "a.b a.c a.d",
    "[format.a, for_each.b]": "format.a for_each.b",
    '"%{ for v in a.b ~}${v.c}%{ if d.e }f.g%{ else }%{ endif }%{~ endfor }${v.h}"': "a.b d.e v.h",
    '<<-EOT\n  a.b " # ${c.d}\n  EOTX\n  \\${e.f} $${g.h}\n  EOT': "c.d e.f",
    "[<<A\n${f(<<B\nx.y ${a.b}\nB\n)}\nA\n, c.d]": "a.b c.d",
    "[<<A\nA\n, größe.été]": "größe.été",
}


def spelled(found):
    return " ".join(".".join(steps).replace(".[", "[") for steps in found)


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_native(text, expected):
    assert spelled(traversals(parse_expression(text))) == expected


def test_json_strings_and_keys_are_templates():
    value = {"${a.b}": ['c.d "\\${e.f["k"]}', 1, None, {"g.h": "$${i.j}"}]}
    assert spelled(traversals(parse_json(json.dumps(value)))) == 'a.b e.f["k"]'


def test_length_is_no_limit():
    assert len(traversals(parse_expression("[" + "a.b + 1, " * 10_000 + "]"))) == 10_000


@pytest.mark.parametrize("text", ["${" + "(" * 5000, "${/*}" * 5000, "%{ for }"])
def test_broken_templates_are_refused(text):
    with pytest.raises(BadSyntax):
        parse_template(text)
