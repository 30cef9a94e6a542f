"""Wiring that the small providers can't show, odd source, and plans of the wrong shape."""

import json
import os
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.bundle.wiring import source_blocks, wire
from scanner.errors import InputError
from tests.harness import write_tree


def module(**expressions):
    return {"resources": [{"address": "t.a", "mode": "managed", "expressions": expressions}]}


def reading(*references):
    return {"references": list(references)}


def rows(wiring):
    return [(r.block_type, r.block_index, r.via, r.ref) for r in wiring.references]


NATIVE = """
resource "t" "a" {
  rule { to = t.first.id }
  dynamic "rule" {
    for_each = t.rules
    content {
      dynamic "hop" {
        for_each = concat(rule.value.hops, t.hops)
        iterator = step
        content { to = [step.value, [for rule in t.other : rule.id]] }
      }
    }
  }
  rule { to = t.last.id }
}
"""
HOP = {
    "for_each": "${concat(rule.value.hops, t.hops)}",
    "iterator": "step",
    "content": {"to": ["${step.value}", "${[for rule in t.other : rule.id]}"]},
}
RULE = {"for_each": "${t.rules}", "content": {"dynamic": {"hop": HOP}}}
BODY = {"rule": [{"to": "${t.first.id}"}, {"to": "${t.last.id}"}], "dynamic": {"rule": RULE}}


@pytest.mark.parametrize(
    ("name", "text", "last"),
    [("a.tf", NATIVE, 2), ("a.tf.json", json.dumps({"resource": {"t": {"a": BODY}}}), 1)],
)
def test_nested_dynamic_blocks(tmp_path, name, text, last):
    plan = module(rule=[{"to": reading("t.first")}, {"to": reading("t.last")}])
    wiring = wire({"root_module": plan}, write_tree(tmp_path, {name: text}))
    assert rows(wiring) == [
        *(("hop", 0, "to", ref) for ref in ("t.hops", "t.other", "t.rules")),
        ("rule", 0, "to", "t.first"),
        ("rule", last, "to", "t.last"),
    ]
    assert wiring.warnings == []


def test_blocks_that_the_plan_merges_into_one_argument(tmp_path):
    text = 'resource "t" "a" {\n route { nat = t.n.id }\n route { gateway = t.g.id }\n}\n'
    plan = module(route=reading("t.n.id", "t.n", "t.g.id", "t.g"))
    wiring = wire({"root_module": plan}, write_tree(tmp_path, {"a.tf": text}))
    assert rows(wiring) == [("route", 0, "nat", "t.n"), ("route", 1, "gateway", "t.g")]


def test_a_constant_is_never_read_as_a_reference(tmp_path):
    plan = module(
        a={"constant_value": {"references": ["t.secret"]}},
        b=reading("t.c.id", "t.c", "not a reference", "self.id", "ephemeral.t.e", "var.root"),
        single={"references": reading('t.d["k.]"].id', 't.d["k.]"]', "t.d")},
    )
    assert rows(wire({"root_module": plan}, tmp_path)) == [
        ("", -1, "b", "t.c"),
        ("single", 0, "references", 't.d["k.]"]'),
    ]


def test_installed_modules_and_which_files_count(tmp_path):
    manifest = {"Modules": [{"Key": "", "Dir": "."}, {"Key": "m.n", "Dir": "copy"}]}
    files = {
        ".terraform/modules/modules.json": json.dumps(manifest),
        "copy/a.tf": "locals { shadowed = t.a.id }\n",
        "copy/a.tofu": '\ufeffresource "t" "a" {}\r\nlocals { x = t.old.id }\r\n',
        "copy/_override.tf.json": '{"locals": {"x": "${t.a.id}"}}',
        "copy/.hidden.tf": "locals { hidden = t.a.id }\n",
    }
    inner = {"n": {"source": "acme/n/aws", "module": module(v=reading("local.x"))}}
    plan = {"module_calls": {"m": {"source": "acme/m/aws", "module": {"module_calls": inner}}}}
    wiring = wire({"root_module": plan}, write_tree(tmp_path, files))
    assert wiring.symbols == {"module.m.module.n.local.x": ["module.m.module.n.t.a"]}
    assert wiring.warnings == []


def test_long_chains_and_cycles(tmp_path):
    chain = "".join(f"l{n} = local.l{n + 1}\n" for n in range(5000))
    text = f"locals {{\n{chain}l5000 = [local.l0, t.b.id]\nx = local.y\ny = local.x\n}}\n"
    plan = module(v=reading("local.l0", "local.x"))
    wiring = wire({"root_module": plan}, write_tree(tmp_path, {"a.tf": text}))
    assert len(wiring.symbols) == 5001
    assert rows(wiring) == [("", -1, "v", "local.l0")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a FIFO")
def test_unreadable_source_gives_one_warning(tmp_path):
    write_tree(tmp_path, {"broken.tf": "\nlocals { x = }\n", "large.tf": ""})
    os.truncate(tmp_path / "large.tf", 33 << 20)
    os.mkfifo(tmp_path / "pipe.tf")
    wiring = wire({"root_module": module(v=reading("local.x"))}, tmp_path)
    [warning] = wiring.warnings
    unread = ("large.tf was not read (File too large)", "pipe.tf was not read (Not a regular")
    for part in ("broken.tf:2 has", *unread, "through local.x"):
        assert part in warning
    assert wiring.references == []


def test_too_many_references(tmp_path):
    many = reading(*(f"t.r{n}" for n in range(1001)))
    with pytest.raises(InputError, match="100,100 references"):
        wire({"root_module": module(**{f"a{n}": many for n in range(100)})}, tmp_path)


def calls(count, child, name="m"):
    return {"module_calls": {f"{name}{n}": {"source": "./", "module": child} for n in range(count)}}


def resource(body):
    return f'resource "t" "a" {{\n{body}}}\n'


def dynamic(for_each, body=""):
    return f'dynamic "d" {{\nfor_each = {for_each}\ncontent {{\n{body}}}\n}}\n'


HUNDRED = [f"t.r{n}" for n in range(100)]
EACH = module(**{f"a{n}": reading("each.value") for n in range(100)})
EACH["resources"][0]["for_each_expression"] = reading(*HUNDRED)
OUTPUTS = {"outputs": {f"o{n}": {"expression": reading("t.a")} for n in range(100)}}
SQUARES = {
    "each": (EACH, ""),
    "empty dynamic blocks": (
        module(),
        resource(dynamic(f"[{', '.join(HUNDRED)}]", dynamic("d.value") * 100)),
    ),
    "calls of empty dynamic blocks": (calls(100, module()), resource(dynamic("[]") * 100)),
    "calls of empty blocks": (calls(100, module()), resource("b {}\n" * 100)),
    "a call read whole": (
        calls(1, OUTPUTS),
        "".join(f"locals {{ l{n} = module.m0 }}\n" for n in range(100)),
    ),
    "a long name": (calls(1, module(v=reading(*HUNDRED)), "m" * 20_000), ""),
}


@pytest.mark.parametrize("case", SQUARES)
def test_following_stops_long_before_it_squares_the_input(tmp_path, monkeypatch, case):
    plan, text = SQUARES[case]
    write_tree(tmp_path, {"a.tf": text})
    wire({"root_module": plan}, tmp_path)
    monkeypatch.setattr("scanner.bundle.wiring.linking.MAX_STEPS", 5000)
    with pytest.raises(InputError, match="too many references to follow"):
        wire({"root_module": plan}, tmp_path)


def test_source_is_read_once_for_all_its_calls(tmp_path, monkeypatch):
    read = Mock(wraps=source_blocks.traversals)
    monkeypatch.setattr(source_blocks, "traversals", read)
    text = "locals { x = t.b.id }\n" + resource(dynamic("local.x", "v = d.value\n"))
    wiring = wire({"root_module": calls(50, module())}, write_tree(tmp_path, {"a.tf": text}))
    assert (len(wiring.references), read.call_count) == (50, 3)


KEYS = "resources address expressions references module_calls module source outputs expression"
ANYTHING = st.recursive(
    st.sampled_from([None, 1, "", "t.a", "module.m", "local.x", "data.t", "t[0]", "./\0"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=12,
)


def test_any_shape_leaves_nothing_dangling(tmp_path):
    @given(ANYTHING)
    def check(odd):
        plan = {**module(v=odd, w=reading(odd)), "module_calls": {"m": odd, "n": {"module": odd}}}
        assert {r.ref for r in wire({"root_module": plan}, tmp_path).references} <= {"t.a"}

    check()
