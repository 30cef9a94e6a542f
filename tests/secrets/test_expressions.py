"""No secret in a computed source reaches the facts, and only a certain one is reported."""

import json
import random

import pytest

from scanner.secrets.expressions import mask_literals
from tests.harness import scan, tffacts, write_tree

LOCALS = """locals {
 url = "git::https://u:%s@host/x.git"
 start = "git::https://u:"
 query = "https://host/x.zip?t=K%s"
 mistyped = "https//host/x?t=K%s"
}
"""
PLACES = [
    'format("git::https://user:%s@host/x.git", "§")',
    'format("git::https://%s:%s@%s/%s.git", "user", "§", var.host, "x")',
    'format("git::https://%[2]s:%[1]s@host/100%%/%[3]s", "§", "user", var.x)',
    'format("git::https://u:%d@host/x.git", §)',
    'format("git::https://%s:%s@host/x.git", ["u", "§"]...)',
    'format("git@host:x.git?ref=%s&sshkey=%s", "v1", "§")',
    'format("git::https://%s@host/x.git", join(":", ["u", "§"]))',
    'format(var.ssh ? "git@host:%s" : "https://u:%s@host/x", var.ssh ? "x" : "§")',
    'format(\n "https://u:%s@host/x", # a "quote\n /* ) */ "§",\n)',
    'format("https://u:%s@host/x", chomp(<<EOT\n§\nEOT\n))',
    'join("", ["https://u:", "§", "@host"])',
    'join(":", ["https://u", "§@host/x.zip"])',
    'join("", concat(["https://", var.user, ":"], ["§", "§"], ["@", var.host]))',
    'replace("https://USER@${var.host}/x.zip", "USER", "u:§")',
    'unheard_of(format("https://u:%s@host", "§"))',
    '"git::https://u:${"§"}@host/x.git"',
    '"git::https://u:${urlencode(trimspace("§"))}@host/x.git"',
    '"git::https://u:${var.a == "on" ? "§" : var.b ? "§" : ""}@host/x.git"',
    '"git::https://u:${lookup(var.tokens, "github", "§")}@host/x.git"',
    '"git::https://u:${get_env("TOKEN", "§")}@host/x.git"',
    '"git::https://u:${{ a = "§", "b" : "§" }[var.env]}@host/x.git"',
    '"git::https://${var.a ? "u:§@" : ""}host/x.git"',
    '"git::https://%{if var.a}u:§@%{endif}host/x.git"',
    '<<EOT\nhttps://host/x.zip?token=${try(var.token, "§")}\nEOT',
    '"git::https://u:%{ if var.a }§%{ else }${var.b}%{ endif }@host/x.git"',
    '"git::%{ if var.a }https://u:%{ else }ssh://%{ endif }${var.a ? "§" : "git"}@host/x.git"',
    '"git::https://h/x?%{ if var.a }%{ if var.b }sshkey=§%{ endif }%{ else }depth=1%{ endif }"',
    '"git::https://u:%{ for x in var.a }§%{ endfor }@host/x.git"',
    '"git::https://u:${{ user = "ci", token = "§" }.token}@${var.host}/x.git"',
    '"git::https://u:${lookup({ ci = { user = "bot", key = "§" } }, var.a).key}@host/x.git"',
    '"git::https://u:${merge({ "a" = "§", b = "x" }, var.a)["a"]}${["x", "§"][1]}@host/x.git"',
    'format("%s://u:%s@%s/x", var.a ? "http" : "https", "§", var.b ? "one" : "two")',
    '"git::https://u:${compact([var.a, "§"])[0]}${trimsuffix("§", "x")}@host/x.git"',
    'replace("https://u:§@host/x", "u:§@", "")',
    'one(formatlist("https://u:%s@host/x", ["§"]))',
    "coalesce(\n var.a, # https://u:§@host/x\n var.b,\n)",
    "<<E\nhttps://${var.a}@host/\n-§\n}\nE",
    'format(local.url, "§")',
    'format(local.query, "§")',
    'format(local.mistyped, "§")',
    'format("hg::${trimprefix(local.url, "git::")}", "§")',
    '"${local.start}§@host/x.git"',
    'join("", [local.start, "§", "@host/x.git"])',
]
NO_SECRET = [
    'format("git::https://user:%s@host/%s.git?ref=%s", var.token, "x", "v1.2.0")',
    'format("git::https://user:%s%s@host/x.git", var.a, var.b)',
    'format("git::ssh://git@%s:%d/a/b.git?ref=%s", "host", 7999, "vpc@v1.2.0")',
    'format("git::https://%s:%s@host/x.git", var.token, "x-oauth-basic")',
    'join(":", ["git@github.com", "acme/x.git?ref=0123456789abcdef0123456789abcdef01234567"])',
    '"git::https://u:${lookup(var.tokens, "github")}@host/x.git"',
    '"git::https://u:${var.tokens["github"]}${get_env("TOKEN")}@host/x.git"',
    '"git::https://u:${trimsuffix(file("token.txt"), "x")}@host/x.git"',
    '"git::${var.ssh ? "ssh://" : "https://u:"}${var.ssh ? "git" : var.token}@host/x.git"',
    "format(local.url, var.token)",
    '"git::%{ if var.h }https://git.example:8443/%{ else }git@git.example:%{ endif }org/r.git"',
    '"git::https://h.com/r.git?%{ if var.k != "" }sshkey=${var.k}%{ else }depth=1%{ endif }"',
    '"git::https://%{ if var.k != "" }oauth2:${var.k}@%{ else }git@%{ endif }github.com/o/r.git"',
    '"%{ if var.a }git@a.example:%{ endif }%{ if var.b }git@b.example:%{ endif }org/r.git"',
    '"${local.url == "a" ? "git@a.com:" : ""}${local.url != "a" ? "git@b.com:" : ""}org/r.git"',
    '"git::${var.ssh ? "ssh://" : "https://u:"}${!var.ssh ? var.token : "git"}@host/x.git"',
    '"git::https://h/x?${var.a ? "sshkey=" : "ref="}${var.b ? var.k : "v1.2.0"}"',
    '"git::https://h/x?sshkey=${var.k}${var.a ? "&" : ""}${var.b ? "ref=main" : ""}"',
    '"git::https://h/x?sshkey=${var.k}${var.separator}ref=main"',
    '"git::https://u:${{ user = "ci", token = var.k }.token}@github.com/org/r.git"',
    '"git::https://u:${lookup({ ci = { user = "bot", key = var.k } }, "ci").key}@host/x.git"',
    '"git::https://u:${["ci", var.k][1]}${element(["ci", var.k], 1)}@host/x.git"',
    '"${{ a = "https://u:", b = "ssh://" }[var.e]}${{ a = var.k, b = "git" }[var.e]}@host/x"',
    '"git::https://u:${split(":", "ci:${var.k}")[1]}@host/x.git"',
    '"git::https://u:${merge({ key = "none" }, { key = var.k }).key}@host/x.git"',
    '"git::https://u:${values({ b = var.k, a = "ci" })[1]}@host/x.git"',
    'lookup({ a: "git@a.example:x.git", b: "git@b.example:x.git" }, var.a)',
    'replace("git::https://oauth2:TOKEN@host/x.git", "TOKEN", var.token)',
    'format("git::https://u:%s-%s@host/x.git", var.a, var.b)',
    'templatestring("git::https://u:$${token}@host/x.git", { token = var.k })',
    '"git@host:x.git?ref=' + "".join(f'${{var.a{n} ? "a" : "b"}}' for n in range(20)) + '"',
]
# What the facts hold for each source. None stands for the source as it is written.
STORED = {
    '"git::https://host/${var.a}.git?ref=${var.b}"': None,
    'var.a && var.b == 1 ? "./one" : "./two"': None,
    'format("git@host:%s.git?ref=%s", lower("x"), { a = "v1" }.a)': None,
    '"git::ssh://git@host/x.git?depth=1&ref=v${length(local.url)}"': None,
    '"git@host:${var.a["b"]}.git"': '(omitted)${var.a["(omitted)"]}(omitted)',
    '"https://host/x.zip?a=${var.a}"': "(omitted)${var.a}",
    '"https://u:pw@host/${var.a}"': "(omitted)***(omitted)${var.a}",
    '"git::https://u:pw@host/${lower("x")}.git"': 'git::https://u:***@host/${lower("x")}.git',
    'format(local.url, "pw")': 'format(local.url, "(omitted)")',
    'format("https://u:%s@%s", "pw", var.a)': 'format("(omitted)", "(omitted)", var.a)',
    'true ? lower("./a") : format("u:%s@h", "pw")': (
        'true ? lower("./a") : format("(omitted)%s(omitted)", "(omitted)")'
    ),
    '"u:${"pw"}\\u0040${var.a}"': '(omitted)${"(omitted)"}(omitted)${var.a}',
    "lower(\n var.a # u:pw@h\n)": "lower(\n var.a #(omitted)\n)",
    "<<E\nu@${var.a}\nb\nE": "<<E\n(omitted)${var.a}\n(omitted)\nE",
    'format(var.a, "ghp_0123456789abcdefgh", "@")': 'format(var.a, "***", "(omitted)")',
}


def stored(expression):
    return expression[1:-1] if expression.startswith('"') else expression


def repo(expressions):
    files = {}
    for at, each in enumerate(expressions):
        files[f"m{at:02}/main.tf"] = f'{LOCALS}module "m" {{\n source = {each}\n}}\n'
        files[f"u{at:02}/terragrunt.hcl"] = f"{LOCALS}terraform {{\n source = {each}\n}}\n"
    return write_tree("repo", files)


def sources(facts):
    calls = [module["module_calls"][0] for module in facts["modules"]]
    calls += [unit["module_call"] for unit in facts["details"]["terragrunt_units"]]
    return [call["source"] for call in calls]


def is_reported():
    tffacts("scan", "repo")
    return "module-credentials" in tffacts("explain", "--format", "json").stdout


def test_no_planted_secret_is_stored():
    facts = scan(repo(place.replace("§", "73519264") for place in PLACES))
    assert len(sources(facts)) == 2 * len(PLACES)
    assert "73519264" not in json.dumps(facts)


def test_what_is_stored():
    assert sources(scan(repo(STORED))) == [STORED[each] or stored(each) for each in STORED] * 2


def test_a_source_with_no_secret_is_not_reported():
    repo(NO_SECRET)
    assert not is_reported()


@pytest.mark.parametrize(
    "source", ['"git::https://u:pw@host/${var.a}.git"', 'format(local.url, "pw")']
)
def test_a_certain_secret_is_reported(source):
    repo([source])
    assert is_reported()


@pytest.mark.parametrize("password", ["a$${b", "a%%{b", "a$${b}c"])
def test_a_password_that_looks_like_a_template(password):
    facts = scan(repo([f'"https://u:{password}@host/x.zip"']))
    assert sources(facts) == ["https://u:***@host/x.zip"] * 2


def test_json_syntax():
    source = '${format("git::https://u:%s@%s/x.git", "hunter2", var.host)}"}'
    write_tree("repo", {"main.tf.json": json.dumps({"module": {"m": {"source": source}}})})
    [call] = scan("repo")["modules"][0]["module_calls"]
    assert call["source"] == '${format("(omitted)", "(omitted)", var.host)}(omitted)'


@pytest.mark.parametrize("text", ["(" * 600 + '"u:pw@host"' + ")" * 600, '"u:pw@host'])
def test_what_cannot_be_parsed_is_left_out(text):
    assert mask_literals(text, "", is_template=False) == "(omitted)"


def test_no_text_around_it_saves_a_password():
    chance = random.Random(1)
    tokens = [*'"()[]{}?:=,.\n\\#%$ 1a', "${", "%{", "...", "<<E\n", "\nE\n", "%s", "/*", "*/"]
    tokens += ["format(", "replace(", "%{if a}", "%{else}", "%{endif}"]
    for _ in range(5000):
        before, after = ("".join(chance.choices(tokens, k=chance.randrange(4))) for _ in "12")
        text = f'{before}"hunter2@host"{after}'
        for is_template in (False, True):
            assert "hunter2" not in mask_literals(text, "", is_template=is_template), text


def test_an_empty_template_has_nothing_to_hide():
    assert mask_literals("", "", is_template=True) == ""
