"""What a change of values does where a provider is involved: the table, unknowns and secrets."""

import json

import pytest

from tests.analysis.changes.planning import diffed
from tests.analysis.changes.reviewing import PROTECTED, block, call, moved, resource
from tests.harness import tffacts

CONFIG = '[diff.replaces]\nown_thing = ["name", "spec.zone"]\naws_instance = ["instance_type"]\n'
VARIABLES = 'variable "u" {}\nvariable "v" {}\nvariable "s" { sensitive = true }\n'
VPC = resource("aws_vpc.v", 'cidr_block = "10.0.0.0/16"')
ID = "aws_vpc.v.id"
NOTHING, UPDATE, REPLACE, UNSURE = [], ["update"], ["replace"], ["may_replace"]
SECRET, OTHER_SECRET = "Zq8v-41xLm0pT7wK", "Hn3c-92yRb5sD6uJ"


def both(code, old, new):
    """The code before and after, with `@` where they differ."""
    files = {"main.tf": code} if isinstance(code, str) else code
    return tuple(
        {name: text.replace("@", part) for name, text in files.items()} for part in (old, new)
    )


def edit(type, old, new, *lines, beside=""):
    return both(VARIABLES + beside + resource(f"{type}.x", "@", *lines), old, new)


def named(old, new, beside=VPC):
    """Another `name` replaces a security group."""
    return edit("aws_security_group", f"name = {old}", f"name = {new}", beside=beside)


def ingress(*ports):
    return "".join(block("ingress", f"from_port = {port}") for port in ports)


def dynamic(name, *lines):
    return block(f'dynamic "{name}"', "for_each = var.u", block("content", *lines))


def with_file(expression):
    code = VARIABLES + resource("aws_security_group.x", f"name = {expression}")
    return both({"main.tf": code, "text": "@"}, "one", "two")


def user_of(value, *others):
    return VARIABLES + "".join(others) + resource("aws_security_group.x", f"name = {value}")


def ignoring(path):
    return f"lifecycle {{ ignore_changes = [{path}] }}"


def provider(*lines):
    return block('provider "aws"', *lines)


DB, GROUP, SQL = "aws_db_instance", "aws_security_group", "google_sql_database_instance"
SUBNETS = resource("aws_subnet.s", "for_each = var.u", 'tags = { a = "@" }')
LOOKUP = block('data "aws_ami" "d"', 'name_regex = "@"')
WEST = provider('alias = "west"', 'region = "us-west-2"')
TAGGED = resource("aws_vpc.v", 'tags = { a = "@" }')
CASES = {
    "forces": (*edit(DB, 'engine = "mysql"', 'engine = "postgres"'), REPLACE),
    "updates": (*edit(DB, 'instance_class = "a"', 'instance_class = "b"'), UPDATE),
    "computed-taken-out": (*edit(DB, 'availability_zone = "a"', ""), NOTHING),
    "default-written": (*edit(DB, "", "auto_minor_version_upgrade = true"), NOTHING),
    "default-left": (*edit(DB, "", "auto_minor_version_upgrade = false"), UPDATE),
    "back-to-default": (*edit(GROUP, 'description = "mine"', ""), REPLACE),
    "number-as-text": (*edit(DB, "port = 80", 'port = "80"'), NOTHING),
    "empty-tags": (*edit(DB, "", "tags = {}"), NOTHING),
    "nested-forces": (
        *edit(SQL, *(block("settings", f'collation = "{c}"') for c in "ab")),
        REPLACE,
    ),
    "nested-updates": (*edit(SQL, *(block("settings", f'tier = "{c}"') for c in "ab")), UPDATE),
    "block-added": (*edit(DB, "", block("s3_import", 'bucket_name = "b"')), REPLACE),
    "set-of-blocks-reordered": (*edit(GROUP, ingress(1, 2), ingress(2, 1)), NOTHING),
    "set-of-blocks-grows": (*edit(GROUP, ingress(1), ingress(2, 1)), UPDATE),
    "set-reordered": (
        *edit("aws_instance", 'security_groups = ["a", "b"]', 'security_groups = ["b", "a"]'),
        NOTHING,
    ),
    "not-in-table": (*edit("own_thing", "size = 1", "size = 2"), UNSURE),
    "false-not-in-table": (*edit("own_thing", "", "enabled = false"), UNSURE),
    "configured": (*edit("own_thing", 'name = "a"', 'name = "b"'), REPLACE),
    "configured-nested": (*edit("own_thing", "spec { zone = 1 }", "spec { zone = 2 }"), REPLACE),
    "configured-over-table": (
        *edit("aws_instance", 'instance_type = "a"', 'instance_type = "b"'),
        REPLACE,
    ),
    "policy-laid-out": (*edit("aws_iam_policy", 'policy = "[1]"', 'policy = "[ 1 ]"'), NOTHING),
    "file-laid-out": (*edit("local_file", 'content = "[1]"', 'content = "[ 1 ]"'), UNSURE),
    "tag-ignored": (
        *edit(DB, "tags = { a = 1 }", "tags = { a = 2 }", ignoring('tags["a"]')),
        NOTHING,
    ),
    "tag-with-a-dot-is-not-ignored": (
        *edit(DB, "tags = { a = 1 }", "tags = { a = 2 }", ignoring("tags.a")),
        UPDATE,
    ),
    "format": (*named(f'"a-${{{ID}}}"', f'format("a-%s", {ID})'), NOTHING),
    "join": (*named('"a-${var.u}"', 'join("-", ["a", var.u])'), NOTHING),
    "nested-template": (*named('"a-b${var.u}"', '"a-${"b${var.u}"}"'), NOTHING),
    "index": (*named("var.u.a", 'var.u["a"]'), NOTHING),
    "loop-renamed": (*named("[for a in var.u : a.x][0]", "[for b in var.u : (b.x)][0]"), NOTHING),
    "try-respelled": (*named('try(var.u.a, "x")', 'try(var.u.a, lower("X"))'), NOTHING),
    "other-prefix": (*named('"a-${var.u}"', '"b-${var.u}-c"'), REPLACE),
    "longer-text": (*named('"a-${var.u}"', '"a-${var.u}-c"'), REPLACE),
    "protected": (*edit(GROUP, "name = var.u", "name = var.v", PROTECTED), UNSURE),
    "protected-in-call-turned-off": (
        *both({"main.tf": call("m", "count = @"), "m/main.tf": resource("t.a", PROTECTED)}, *"10"),
        ["destroy"],
    ),
    "other-variable": (*named("var.u", "var.v"), UNSURE),
    "loop-body": (*named("[for a in var.u : a.x][0]", "[for a in var.u : a.y][0]"), UNSURE),
    "loop-names-swapped": (
        *named(*(f"[for {n} in var.u : a][0]" for n in ("a, b", "b, a"))),
        UNSURE,
    ),
    "loop-condition": (*named(*(f"[for a in var.u : a if a > {n}][0]" for n in "12")), UNSURE),
    "template-loop": (*named(*(f'"%{{for a in var.u}}{t}%{{endfor}}"' for t in "xy")), UNSURE),
    "try-fallback": (*named('try(var.u.a, "x")', 'try(var.u.a, "y")'), UNSURE),
    "try-conversion": (*named(f"try(tonumber({ID}), 1)", f"try(tonumber({ID}), 2)"), UNSURE),
    "file-in-loop": (*with_file('[for a in var.u : file("text")][0]'), UNSURE),
    "file-in-fallback": (*with_file('try(var.u.a, file("text"))'), UNSURE),
    "file-compressed": (*with_file('base64gzip(file("text"))'), UNSURE),
    "template-of-unknown": (*with_file('templatefile("text", var.u)'), UNSURE),
    "template-in-loop": (
        *with_file('[for a in var.u : templatefile("text", { a = a })][0]'),
        UNSURE,
    ),
    "optional-default": (
        *both(
            user_of("var.o.a", 'variable "o" { type = object({ a = optional(string, "@") }) }\n'),
            *"12",
        ),
        UNSURE,
    ),
    "other-optional-default": (
        *both(
            user_of(
                "var.o.b",
                'variable "o" { type = object({ a = optional(string, "@"), b = string }) }\n',
            ),
            *"12",
        ),
        NOTHING,
    ),
    "dynamic-content": (
        *edit(SQL, *(dynamic("settings", f'collation = "{c}"') for c in "ab")),
        UNSURE,
    ),
    "dynamic-kept": (
        *edit(SQL, "# One", "# Two", dynamic("settings", "tier = settings.key")),
        NOTHING,
    ),
    "data-source": (*both(user_of("data.aws_ami.d.id", LOOKUP), *"ab"), UNSURE),
    "data-source-renamed": (
        *both(user_of("data.aws_ami.@.id", 'data "aws_ami" "@" {}\n'), *"ab"),
        NOTHING,
    ),
    "data-source-put-off": (
        *both(
            user_of(
                "data.aws_ami.d.id", TAGGED, block('data "aws_ami" "d"', "depends_on = [aws_vpc.v]")
            ),
            *"ab",
        ),
        UNSURE + UPDATE,
    ),
    "id-of-replaced": (
        *both(user_of(ID, resource("aws_vpc.v", 'cidr_block = "10.@.0.0/16"')), *"01"),
        REPLACE * 2,
    ),
    "id-of-updated": (*both(user_of(ID, TAGGED), *"ab"), UPDATE),
    "version-of-updated": (
        *both(user_of("aws_vpc.v.latest_version", TAGGED), *"ab"),
        UNSURE + UPDATE,
    ),
    "id-of-moved": (
        user_of(ID, VPC),
        user_of("aws_vpc.w.id", VPC.replace('"v"', '"w"'), moved("aws_vpc.v", "aws_vpc.w")),
        ["move"],
    ),
    "undecided-id": (*both(user_of("aws_subnet.s[var.v].id", SUBNETS), *"ab"), ["undecided"]),
    "undecided-tag": (
        *both(user_of('aws_subnet.s["k"].tags.a', SUBNETS), *"ab"),
        [*UNSURE, "undecided"],
    ),
    "undecided-keys": (*edit(DB, "count = var.u", "count = var.v"), ["undecided"]),
    "becomes-undecided": (*edit(DB, "count = 2", "count = var.v"), ["undecided"]),
    "undecided-untouched": (*edit(DB, "count = var.u", "count = (var.u)"), NOTHING),
    "unseen-call": (*both(call("m", "a = @", source="acme/net/aws"), *"12"), ["undecided"]),
    "unseen-call-providers": (
        *both(WEST + call("m", "@", source="acme/net/aws"), "", "providers = { aws = aws.west }"),
        ["undecided"],
    ),
    "region": (*both(provider('region = "@"') + VPC, *"ab"), ["undecided"]),
    "provider-block-added": (VPC, provider('region = "a"') + VPC, ["undecided"]),
    "default-tags": (*both(provider("default_tags { tags = { a = @ } }") + VPC, *"12"), UPDATE),
    "other-provider": (*edit(DB, "", "provider = aws.west", beside=WEST), UNSURE),
    "other-provider-passed": (
        *both(
            {"main.tf": WEST + call("m", "@"), "m/main.tf": VPC},
            "",
            "providers = { aws = aws.west }",
        ),
        UNSURE,
    ),
}


def secrets(code):
    return both(code, SECRET, OTHER_SECRET)


HIDDEN = block('variable "p"', 'default = "@"', "sensitive = true")
PASSWORD = 'locals { password = "@" }\n'
KEYED = "for_each = toset([local.password])"
WITH_SECRETS = {
    "by-name": secrets(resource(f"{DB}.x", 'password = "@"')),
    "marked": secrets(HIDDEN + resource(f"{DB}.x", "engine = var.p")),
    "copied": secrets(PASSWORD + resource(f"{DB}.x", 'tags = { a = "x ${local.password}" }')),
    "in-json": secrets(resource("own_thing.x", 'a = jsonencode({ password = "@" })')),
    "map-key": secrets(PASSWORD + resource(f"{DB}.x", "tags = { (local.password) = 1 }")),
    "marked-key": secrets(HIDDEN + resource(f"{DB}.x", "tags = { (var.p) = 1 }")),
    "in-block": secrets(HIDDEN + resource(f"{SQL}.x", "settings { collation = var.p }")),
    "unmarked-later": (
        secrets(HIDDEN + resource(f"{DB}.x", "engine = var.p"))[0],
        resource(f"{DB}.x", f'engine = "{OTHER_SECRET}"'),
    ),
    "of-provider": secrets(provider('secret_key = "@"') + VPC),
    "of-call": secrets(call("m", 'password = "@"', source="acme/net/aws")),
    "instance-key": secrets(PASSWORD + resource("own_thing.x", KEYED)),
    "key-in-fix": [
        PASSWORD.replace("@", SECRET) + resource("own_thing.x", line) for line in ("", KEYED)
    ],
    "key-in-move": [
        PASSWORD.replace("@", SECRET) + resource(f"own_thing.{name}", KEYED) + move
        for name, move in (("x", ""), ("y", moved("own_thing.x", "own_thing.y")))
    ],
}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("arguments")


@pytest.fixture(scope="module")
def found(directory):
    return diffed(directory, CASES | WITH_SECRETS, CONFIG)


@pytest.mark.parametrize("name", CASES)
def test_actions(found, name):
    assert sorted(row["action"] for row in found[name]) == CASES[name][2]


def test_row_names_the_argument_inside_its_block(found):
    [row] = found["nested-forces"]
    expected = {"path": "settings[0].collation", "before": "a", "after": "b", "forces": True}
    assert (row["severity"], row["arguments"]) == ("error", [expected])


def test_an_unsure_replacement_of_a_protected_object_is_a_warning(found):
    [row] = found["protected"]
    assert (row["severity"], "the plan may fail" in row["message"]) == ("warning", True)


def test_prevent_destroy_holds_in_a_module_that_loses_its_last_instance(found):
    [row] = found["protected-in-call-turned-off"]
    assert (
        row["message"] == "module.m has count = 0. It has prevent_destroy, so the plan will fail."
    )


@pytest.mark.parametrize("name", WITH_SECRETS)
def test_no_row_holds_a_secret(found, name):
    assert found[name]
    assert [each for each in (SECRET, OTHER_SECRET) if each in json.dumps(found[name])] == []


@pytest.mark.usefixtures("found")
@pytest.mark.parametrize("format", ["text", "markdown"])
def test_no_report_holds_a_secret(directory, format):
    done = tffacts("diff", "--base", "HEAD", "--format", format, cwd=directory / "repo")
    assert "(sensitive)" in done.stdout
    assert [each for each in (SECRET, OTHER_SECRET) if each in done.stdout + done.stderr] == []
