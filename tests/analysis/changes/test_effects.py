"""What a change to addresses does, in Terraform and in OpenTofu."""

import pytest

from tests.analysis.changes.reviewing import (
    COUNT,
    EACH,
    ENGINES,
    PROTECTED,
    brief,
    call,
    imported,
    moved,
    removed,
    resource,
    review,
)

A, B, X = resource("t.a"), resource("t.b"), resource("t.x")
REMOTE = "git::https://git.example/m.git?ref=v1.0.0"
MOVE, FORGET = ["move note t.a"], ["forget note t.a"]
INVALID = ["invalid error t.a"]
REPLACED = ["create note t.a", "destroy error t.a"]
RENAMED = ["create note t.b", "destroy error t.a"]
INNER_MOVE = ["move note module.m.t.x"]
INNER_REPLACED = ["create note module.m.t.x", "destroy error module.m.t.x"]


def tree(root, child=X):
    return {"main.tf": root, "m/main.tf": child}


def remote(name, *lines):
    return call(name, *lines, source=REMOTE)


# The old code, the new, the changes, and OpenTofu's where they differ.
CASES = {
    "comment": (A, f"# Why.\n{A}", []),
    "created": (A, A + B, ["create note t.b"]),
    "deleted": (A + B, B, ["destroy warning t.a"]),
    "data source deleted": (A + 'data "t" "d" {}', A, []),
    "stateful deleted": (B + resource("aws_s3_bucket.a"), B, ["destroy error aws_s3_bucket.a"]),
    "own stateful deleted": (B + resource("own_disk.a"), B, ["destroy error own_disk.a"]),
    "protected deleted": (resource("t.a", PROTECTED) + B, B, ["destroy error t.a"]),
    "protected rekeyed": (resource("t.a", PROTECTED), resource("t.a", EACH, PROTECTED), REPLACED),
    "unprotected": (resource("t.a", PROTECTED), A, ["unprotect warning t.a"]),
    "unprotected by a move": (
        resource("t.a", PROTECTED),
        B + moved("t.a", "t.b"),
        [*MOVE, "unprotect warning t.a"],
    ),
    "gains count": (A, resource("t.a", COUNT), MOVE),
    "gains count 0": (A, resource("t.a", "count = 0"), ["destroy warning t.a"]),
    "count 0 deleted": (resource("t.a", "count = 0") + B, B, []),
    "loses count": (resource("t.a", COUNT), A, MOVE),
    "gains for_each": (A, resource("t.a", EACH), REPLACED),
    "loses for_each": (resource("t.a", EACH), A, REPLACED),
    "count to for_each": (resource("t.a", COUNT), resource("t.a", EACH), REPLACED),
    "call gains count": (tree(call("m")), tree(call("m", COUNT)), INNER_REPLACED, INNER_MOVE),
    "call loses count": (tree(call("m", COUNT)), tree(call("m")), INNER_REPLACED, INNER_MOVE),
    "call gains for_each": (tree(call("m")), tree(call("m", EACH)), INNER_REPLACED),
    "renamed": (A, B, RENAMED),
    "moved": (resource("t.a", EACH), resource("t.b", EACH) + moved("t.a", "t.b"), MOVE),
    "call moved": (tree(call("m")), tree(call("n") + moved("module.m", "module.n")), INNER_MOVE),
    "moved to a key": (A, resource("t.a", EACH) + moved("t.a", 't.a["k"]'), MOVE),
    "call moved to a key": (
        tree(call("m")),
        tree(call("m", COUNT) + moved("module.m", "module.m[0]")),
        INNER_MOVE,
    ),
    "moved and gains count": (A, resource("t.b", COUNT) + moved("t.a", "t.b"), RENAMED),
    "moved and loses count": (resource("t.a", COUNT), B + moved("t.a", "t.b"), RENAMED),
    "gains count under an old move": (
        A + moved("t.z", "t.a"),
        resource("t.a", COUNT) + moved("t.z", "t.a"),
        REPLACED,
    ),
    "call moved and inside gains count": (
        tree(call("m")),
        tree(call("n") + moved("module.m", "module.n"), resource("t.x", COUNT)),
        ["create note module.n.t.x", "destroy error module.m.t.x"],
    ),
    "chain": (A, X + moved("t.b", "t.x") + moved("t.a", "t.b"), MOVE),
    "moved in": (A, tree(call("m") + moved("t.a", "module.m.t.x")), MOVE),
    "moved out": (tree(call("m")), A + moved("module.m.t.x", "t.a"), INNER_MOVE),
    "moved into a remote call": (A, remote("m") + moved("t.a", "module.m.t.x"), MOVE),
    "moved into a counted call": (
        A,
        tree(call("m", COUNT) + moved("t.a", "module.m.t.x")),
        ["create note module.m.t.x", "destroy error t.a"],
    ),
    "moved in a child": (
        tree(call("m", EACH) + call("n")),
        tree(call("m", EACH) + call("n"), A + moved("t.x", "t.a")),
        [*INNER_MOVE, "move note module.n.t.x"],
    ),
    "moved to nothing": (A, moved("t.a", "t.b"), ["destroy error t.a"]),
    "moved onto another": (A + B, B + moved("t.a", "t.b"), ["destroy error t.a"]),
    "old move dropped": (B + moved("t.a", "t.b"), B, []),
    "moved but declared": (A, A + B + moved("t.a", "t.b"), INVALID),
    "cycle": (X, X + moved("t.a", "t.b") + moved("t.b", "t.a"), INVALID),
    "shared from": (A, B + X + moved("t.a", "t.b") + moved("t.a", "t.x"), INVALID),
    "shared to": (A + B, X + moved("t.a", "t.x") + moved("t.b", "t.x"), ["invalid error t.b"]),
    "move lacks a key": (
        resource("t.a", COUNT),
        resource("t.b", COUNT) + moved("t.a", "t.b[0]"),
        RENAMED,
    ),
    "resource moved to a call": (A, tree(call("m") + moved("t.a", "module.m")), INVALID),
    "local source changes": (
        tree(call("m")),
        {"main.tf": call("m", source="./n"), "n/main.tf": X},
        [],
    ),
    "forgotten": (A, removed("t.a", "false"), FORGET),
    "call forgotten": (tree(call("m")), removed("module.m", "false"), ["forget note module.m.t.x"]),
    "moved and forgotten": (A, moved("t.a", "t.b") + removed("t.b", "false"), FORGET),
    "removed": (A, removed("t.a", "true"), ["destroy warning t.a"]),
    "removed plainly": (A, removed("t.a"), ["destroy warning t.a"], FORGET),
    "removed with a key": (A, removed("t.a[0]", "false"), ["invalid error t.a[0]"]),
    "removed but declared": (A, A + removed("t.a", "false"), INVALID),
    "renamed and imported": (A, B + imported("t.b"), ["destroy error t.a", "import note t.b"]),
    "forgotten and imported": (
        A,
        B + imported("t.b") + removed("t.a", "false"),
        [*FORGET, "import note t.b"],
    ),
    "imported by a template": (
        B,
        B + resource("t.a", COUNT) + imported('t.a["${each.value}"]'),
        ["import note t.a"],
    ),
    "imported again": (A, A + imported("t.a"), []),
    "imported but undeclared": (B, B + imported("t.a"), INVALID),
    "imported in a child": (
        tree(call("m")),
        tree(call("m"), X + A + imported("t.a")),
        ["create note module.m.t.a"],
        ["invalid error module.m.t.a"],
    ),
    "remote call deleted": (A + remote("m"), A, ["destroy warning module.m"]),
    "remote call renamed": (
        remote("m"),
        remote("n"),
        ["create note module.n", "destroy error module.m"],
    ),
    "remote call moved": (
        remote("m"),
        remote("n") + moved("module.m", "module.n"),
        ["move note module.m"],
    ),
    "remote call gains count": (
        remote("m"),
        remote("m", COUNT),
        ["create note module.m", "destroy error module.m"],
        ["move note module.m"],
    ),
    "moved out of a remote call": (
        remote("m"),
        remote("m") + A + moved("module.m.t.x", "t.a"),
        INNER_MOVE,
    ),
    "forgotten in a remote call": (
        remote("m"),
        remote("m") + removed("module.m.t.x", "false"),
        ["forget note module.m.t.x"],
    ),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return review(tmp_path_factory.mktemp("effects"), CASES, ENGINES)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", CASES)
def test_change(found, name, engine):
    assert brief(found[engine, name]) == CASES[name][2 if engine == "terraform" else -1]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gains count", "destroyed if its count is 0"),
        ("loses count", "other instance is destroyed"),
        ("protected rekeyed", "the plan will fail"),
        ("protected deleted", "no longer protects it"),
        ("move lacks a key", "the keys in its moved block don't match"),
        ("moved to nothing", "t.b, which is not declared"),
    ],
)
def test_message_names_the_risk(found, name, words):
    assert words in found["terraform", name][0]["message"]
