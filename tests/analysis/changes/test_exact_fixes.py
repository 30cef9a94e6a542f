"""The `moved` blocks that values suggest: one for each key, and none onto a stranger."""

import re

import pytest

from tests.analysis.changes.planning import PROGRAMS, RealRoot, diffed
from tests.analysis.changes.reviewing import call, moved, resource
from tests.analysis.changes.test_generated_changes import with_fixes
from tests.harness import checkout, commit, git

BY_INDEX = "count = 2", '["bob", "ann"][count.index]'
BY_NAME = 'for_each = toset(["ann", "bob"])', "each.key"
PASSWORD = resource("random_password.p", "length = 9")
MEMBER = 'variable "name" {}\n' + resource("aws_iam_user.u", "name = var.name") + PASSWORD


def named(*names):
    return "for_each = toset([{}])".format(", ".join(f'"{name}"' for name in names)), "each.key"


def users(repetition, name, *lines):
    return resource("aws_iam_user.u", repetition, f"name = {name}", 'path = "/"', *lines)


def passwords(repetition, _=None):
    return resource("random_password.p", repetition, "length = 9")


def members(repetition, name, label="m"):
    return {"main.tf": call(label, repetition, f"name = {name}"), "m/main.tf": MEMBER}


def database(label, engine):
    return resource(f"aws_db_instance.{label}", f'engine = "{engine}"', "port = 1", "iops = 1")


def swapped(address):
    return [f'{address}[0] {address}["bob"]', f'{address}[1] {address}["ann"]']


CASES = {
    "count-to-for-each": (users(*BY_INDEX), users(*BY_NAME), swapped("aws_iam_user.u")),
    "with-an-update": (
        users(*BY_INDEX),
        users(*BY_NAME, "tags = { a = 1 }"),
        swapped("aws_iam_user.u"),
    ),
    "call": (members(*BY_INDEX), members(*BY_NAME), swapped("module.m")),
    "passwords-follow-their-users": (
        passwords(*BY_INDEX) + users(*BY_INDEX),
        passwords(*BY_NAME) + users(*BY_NAME),
        swapped("aws_iam_user.u") + swapped("random_password.p"),
    ),
    "rekey": (
        users('for_each = { one = "ann" }', "each.value"),
        users('for_each = { first = "ann" }', "each.value"),
        ['aws_iam_user.u["one"] aws_iam_user.u["first"]'],
    ),
    "passwords-alone": (passwords(*BY_INDEX), passwords(*BY_NAME), []),
    "one-user-for-another": (users(*named("ann")), users(*named("cy")), []),
    "one-password-for-another": (passwords(*named("ann")), passwords(*named("cy")), []),
    "one-call-for-another": (members("", '"ann"', "ann"), members("", '"cy"', "cy"), []),
    "one-instance-of-a-call": (members(*named("ann", "bob")), members(*named("bob", "cy")), []),
    "rekey-with-a-newcomer": (
        users(*BY_INDEX, "force_destroy = true"),
        users(*named("ann", "cy"), "force_destroy = true"),
        ['aws_iam_user.u[1] aws_iam_user.u["ann"]'],
    ),
    "move-would-not-save-it": (database("a", "mysql"), database("b", "postgres"), []),
}
MOVE = moved("aws_db_instance.a", "aws_db_instance.b")
MOVES = {
    "kept": (database("a", "mysql"), database("b", "mysql") + MOVE),
    "replaced": (database("a", "mysql"), database("b", "postgres") + MOVE),
    "unsure": (database("a", "mysql"), database("b", "${var.u}") + MOVE + 'variable "u" {}'),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return diffed(tmp_path_factory.mktemp("fixes"), CASES | MOVES)


@pytest.mark.parametrize("name", CASES)
def test_suggestion(found, name):
    fixes = "".join(row["fix"] for row in found[name] if not row["is_template"])
    moves = {" ".join(ends) for ends in re.findall(r"from = (.+)\n  to   = (.+)", fixes)}
    assert any(row["action"] == "destroy" for row in found[name])
    assert sorted(moves) == CASES[name][2]


def test_a_move_is_called_safe_only_if_its_values_show_it(found):
    messages = [row["message"] for name in MOVES for row in found[name] if row["action"] == "move"]
    assert messages == [
        "It is moved, and not replaced.",
        "It is moved, and then replaced.",
        "It is moved.",
    ]


@pytest.mark.parametrize("engine", PROGRAMS)
def test_a_move_into_a_repeated_module_is_completed_for_each_key(engine, tmp_path):
    keys, _ = named("a", "b")
    half_done = call("m", keys) + moved("terraform_data.old", "module.m.terraform_data.new")
    old = resource("terraform_data.old", keys)
    new = {"main.tf": half_done, "m/main.tf": resource("terraform_data.new")}
    rows = diffed(tmp_path, {"c": (old, new)}, f'[diff]\nengine = "{engine}"\n')["c"]
    real = RealRoot(tmp_path / "real", {"c": (old, new)}, engine)
    planned = real.plan({"c": (old, with_fixes(new, rows))})["c"]
    assert planned == {("move", f'terraform_data.old["{key}"]') for key in "ab"}


def test_a_rename_in_a_new_version_of_a_module_is_fixed_in_the_root(tmp_path, monkeypatch):
    monkeypatch.setenv("TFFACTS_CACHE", str(tmp_path / "cache"))
    library = checkout(tmp_path / "acme/library", {"main.tf": resource("terraform_data.a")})
    git(library, "tag", "v1")
    commit(library, {"main.tf": resource("terraform_data.b")})
    git(library, "tag", "v2")

    def versions(host):
        sources = (f"git::{host}/acme/library?ref={tag}" for tag in ("v1", "v2"))
        return [{"main.tf": call("m", "count = 2", source=source)} for source in sources]

    mirror = f'[releases.mirrors]\n"git.example" = "{tmp_path.as_uri()}"\n'
    rows = diffed(tmp_path, {"c": versions("https://git.example")}, mirror, fetch=True)["c"]
    old, new = versions(tmp_path.as_uri())
    real = RealRoot(tmp_path / "real", {"c": (old, new)}, "terraform")
    planned = real.plan({"c": (old, with_fixes(new, rows))})["c"]
    assert planned == {("move", f"module.m[{n}].terraform_data.a") for n in (0, 1)}
