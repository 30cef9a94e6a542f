"""The `moved` blocks that are suggested, and when none is."""

import re

import pytest

from tests.analysis.changes.reviewing import COUNT, EACH, call, moved, resource, review

A, B = resource("t.a"), resource("t.b")
OTHER = resource("u.other")


def tree(root, child=A):
    return {"main.tf": root, "m/main.tf": child}


# The old code, the new, and the first destroy: its severity, its moves, and whether they are sure.
CASES = {
    "rename": (A, B, "error", ["t.a t.b"], True),
    "rename keeps keys": (resource("t.a", EACH), resource("t.b", EACH), "error", ["t.a t.b"], True),
    "rename and count": (A, resource("t.b", COUNT), "error", ["t.a t.b[0]"], True),
    "into a module": (A, tree(call("m")), "error", ["t.a module.m.t.a"], True),
    "into a counted module": (A, tree(call("m", COUNT)), "error", ["t.a module.m[0].t.a"], True),
    "into a module, renamed": (A, tree(call("m"), B), "error", ["t.a module.m.t.b"], True),
    "into a module, under a plain name": (
        resource("t.logs"),
        tree(call("m"), resource("t.this") + OTHER),
        "error",
        ["t.logs module.m.t.this"],
        True,
    ),
    "into a module that is named after it": (
        resource("t.audit_logs"),
        tree(call("logs"), resource("t.store") + OTHER),
        "error",
        ["t.audit_logs module.logs.t.store"],
        True,
    ),
    "only the type in common": (
        resource("t.mail"),
        tree(call("m"), resource("t.search") + OTHER),
        "warning",
        ["t.mail module.m.t.search"],
        False,
    ),
    "out of a module": (tree(call("m")), A, "error", ["module.m.t.a t.a"], True),
    "call renamed": (tree(call("m")), tree(call("n")), "error", ["module.m module.n"], True),
    "remote call renamed": (
        call("m", source="acme/net/aws"),
        call("n", source="acme/net/aws"),
        "error",
        ["module.m module.n"],
        True,
    ),
    "another remote call": (
        call("m", source="acme/net/aws"),
        call("n", source="acme/dns/aws"),
        "warning",
        [],
        True,
    ),
    "call gains count": (
        tree(call("m")),
        tree(call("m", COUNT)),
        "error",
        ["module.m module.m[0]"],
        True,
    ),
    "in a child": (tree(call("m", EACH)), tree(call("m", EACH), B), "error", ["t.a t.b"], True),
    "gains for_each": (A, resource("t.a", EACH), "error", ['t.a t.a["KEY"]'], False),
    "count to for_each": (
        resource("t.a", COUNT),
        resource("t.a", EACH),
        "error",
        ['t.a[0] t.a["KEY"]'],
        False,
    ),
    "moved and loses count": (
        resource("t.a", COUNT),
        B + moved("t.a", "t.b"),
        "error",
        ["t.b[0] t.b"],
        True,
    ),
    "joins a chain": (A, B + moved("t.z", "t.b"), "error", ["t.a t.z"], True),
    "joins the move that shows its key": (
        A,
        resource("t.b", EACH) + moved("t.b", 't.b["k"]'),
        "error",
        ["t.a t.b"],
        True,
    ),
    "joins a child's move": (
        A,
        tree(call("m"), B + moved("t.z", "t.b")),
        "error",
        ["t.a module.m.t.z"],
        True,
    ),
    "move lacks a key": (
        resource("t.a", COUNT),
        resource("t.b", COUNT) + moved("t.a", "t.b[0]"),
        "error",
        [],
        True,
    ),
    "two for two": (A + B, resource("t.c") + resource("t.d"), "error", ["t.a t.NEW_NAME"], False),
    "one for two": (A, B + resource("t.c"), "warning", ["t.a t.NEW_NAME"], False),
    "two for one": (A + B, resource("t.c"), "warning", ["t.a t.c"], False),
    "another type": (A, OTHER, "warning", [], True),
}


@pytest.fixture(scope="module")
def destroys(tmp_path_factory):
    found = review(tmp_path_factory.mktemp("remedies"), CASES)
    return {
        name: next(row for row in rows if row["action"] == "destroy")
        for (_, name), rows in found.items()
    }


@pytest.mark.parametrize("name", CASES)
def test_suggestion(destroys, name):
    row = destroys[name]
    moves = [" ".join(ends) for ends in re.findall(r"from = (.+)\n  to   = (.+)", row["fix"])]
    assert (row["severity"], moves, not row["is_template"]) == CASES[name][2:]
    assert row["is_template"] == row["fix"].startswith("# The code doesn't show")


def test_block_goes_in_the_innermost_module_that_holds_both_ends(destroys):
    assert destroys["in a child"]["paste_in"] == "in-a-child/m/main.tf"
    assert destroys["into a module"]["paste_in"] == "into-a-module/main.tf"
    assert destroys["rename"]["fix"] == "moved {\n  from = t.a\n  to   = t.b\n}"
