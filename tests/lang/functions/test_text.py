"""What the tables can't show of the functions on text and files: limits, messages and OpenTofu."""

import base64
import gzip

import pytest

from scanner.hcl.parser import parse_expression
from scanner.lang.budget import Budget
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.functions import BUILT_IN, OPENTOFU
from scanner.lang.scope import Namespace, NoFiles, Scope
from scanner.lang.unknowns import causes_of
from scanner.lang.values import Unknown

TEMPLATES = {
    "itself": b'first\n${templatefile("itself", {})}',
    "countdown": b'${n}%{ if n > 0 }${templatefile("shown", { n = n - 1 })}%{ endif }',
    "shown": b"<${n}>",
}


class Files(NoFiles):
    """Below `loop` every directory holds two more, as links to a parent would."""

    def read(self, path):
        return TEMPLATES.get(path) or super().read(path)

    def listing(self, directory):
        if directory.startswith("loop"):
            return [], ["a", "b"]
        return (["a" * 200], []) if directory == "long" else super().listing(directory)


def value_of(expression, text="", opentofu=False):
    functions = BUILT_IN | OPENTOFU if opentofu else BUILT_IN
    scope = Scope(Namespace(Budget(100_000), functions, Files()), {"text": text})
    return evaluate(parse_expression(expression), scope)


def gzipped(data):
    return base64.b64encode(gzip.compress(data)).decode()


def aliases(count, items):
    lines = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * items}]\n" for n in range(count))
    return "a0: &a0 x\n" + "".join(lines)


RUNAWAYS = {
    "width": ('format("%99999999999999999999d", 1)', ""),
    "widths": ("format(text, 1)", "%999999[1]d" * 1000),
    "precision": ("format(text, 1 / 3)", "%.999999[1]f" * 1000),
    "repeated value": ("format(text, text)", "%[1]s" * 10_000),
    "formatlist": ('formatlist("%999999d", range(1000))', ""),
    "indent": ('indent(1e15, "\\n")', ""),
    "replace": ('replace(text, "", text)', "a" * 200_000),
    "replace by pattern": ('replace(text, "/a/", text)', "a" * 200_000),
    "join": ('join(text, split("", text))', "a" * 20_000),
    "quadratic search": ('regexall("a*b|a", text)', "a" * 200_000),
    "long pattern": ('regex(text, "a")', "a{1000}" * 10_000),
    "accents": ("strrev(text)", "q" + "\u0301" * 500_000),
    "deep JSON": ("jsondecode(text)", "[" * 20_000),
    "deep YAML": ("yamldecode(text)", "- " * 20_000),
    "aliases that double": ("yamldecode(text)", aliases(100, 2)),
    "aliases that nest": ("yamldecode(text)", aliases(2000, 1)),
    "directives": ("yamldecode(text)", "".join(f"%TAG !a{n}! x\n" for n in range(50_000))),
    "endless directories": ('fileset("loop", "**")', ""),
    "deep template": ("templatestring(text, {})", "${" + "(" * 1000),
    "long sum in a template": ("templatestring(text, {})", "${" + "1+" * 5000 + "1}"),
    "template that renders itself": ('templatefile("itself", {})', ""),
    "gunzip": ("base64gunzip(text)", gzipped(b"a" * 2_000_000)),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_meets_a_limit(name):
    with pytest.raises(Exhausted):
        value_of(*RUNAWAYS[name], opentofu=True)


@pytest.mark.parametrize(
    "expression",
    ['regexall("^(a+)+b", text)', 'fileset("long", "%sb")' % ("*a" * 50 + "{a,a}" * 50)],
    ids=["pattern", "glob"],
)
def test_nothing_backtracks(expression):
    assert value_of(expression, "a" * 10_000) == []


@pytest.mark.parametrize(
    ("expression", "kind", "subject"),
    [
        ("timestamp()", "apply", "timestamp()"),
        ("plantimestamp()", "apply", "plantimestamp()"),
        ("uuid()", "apply", "uuid()"),
        ('bcrypt("a")', "apply", "bcrypt()"),
        ('pathexpand("~/.ssh")', "outside", "pathexpand()"),
        ('abspath(".")', "outside", "a file"),
        ('filemd5("/etc/hosts")', "outside", "a file"),
        ('fileset("/etc", "*")', "outside", "a file"),
        ('templatefile("/etc/hosts", {})', "outside", "a file"),
        ('base64gzip("a")', "limit", "base64gzip()"),
        ('rsadecrypt("YQ==", "-----BEGIN RSA PRIVATE KEY-----")', "limit", "rsadecrypt()"),
        ('textencodebase64("a", "Shift_JIS")', "limit", "textencodebase64()"),
        ('regex("\\\\p{Letter}", "a")', "limit", "regex()"),
        ('regex("(?P<a>x)|(?P<a>y)", "y")', "limit", "regex()"),
        ('fileset("long", "{a")', "limit", "fileset()"),
        ('yamldecode("{b:}")', "limit", "yamldecode()"),
        ('yamldecode("[a?b]")', "limit", "yamldecode()"),
        ('yamldecode("<<: [{a: 1}]")', "limit", "yamldecode()"),
    ],
)
def test_an_unknown_names_its_cause(expression, kind, subject):
    causes = causes_of(value_of(expression))
    assert [(cause.kind, cause.subject) for cause in causes] == [(kind, subject)]


@pytest.mark.parametrize(
    "expression",
    [
        *(f"{name}(text)" for name in ("md5", "base64encode", "urlencode")),
        *(f"{name}(text)" for name in ("yamldecode", "yamlencode")),
        'regex(".", text)',
        'replace("a", "/a/", text)',
        'uuidv5("dns", text)',
    ],
)
def test_half_a_surrogate_pair_gives_an_unknown(expression):
    assert isinstance(value_of(expression, "\udcff"), Unknown)


@pytest.mark.parametrize(
    ("expression", "text", "words"),
    [
        ("jsondecode(text)", '{\n"a": hunter2}', "line 2"),
        ("yamldecode(text)", "a: 1\nb: !hunter2 c", "line 2"),
        ("csvdecode(text)", 'a\nhunter2"', "line 2"),
        ("templatestring(text, {})", "a\n${hunter2}", "line 2"),
        ("templatestring(text, {})", "a\n\n${hunter2()}", "line 3"),
        ("templatestring(text, { a = {} })", "a\n${a.hunter2}", "line 2"),
        ("templatestring(text, {})", "a\n%{ hunter2 }", "line 2"),
        ('templatefile("itself", {})', "", "must not render another, or itself"),
        ("provider::terraform::decode_tfvars(text)", "a = 1\nb = hunter2", "line 2"),
        ('regex(text, "")', "(hunter2", "never closed"),
        ('format("%d", text)', "hunter2", "a number is required"),
        ("base64decode(text)", "hunter2", "Base64"),
        ('timeadd(text, "1h")', "hunter2", "RFC 3339"),
    ],
)
def test_an_error_says_what_is_wrong_and_quotes_nothing(expression, text, words, capfd):
    with pytest.raises(Invalid) as raised:
        value_of(expression, text)
    assert words in raised.value.message
    assert "hunter2" not in raised.value.message
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('encode_expr(["$${a}\\n", null, 1.5])', '["$${a}\\n", null, 1.5]'),
        ("encode_expr([{ a = 1 }, { b = 2 }])", "[{\n  a = 1\n  }, {\n  b = 2\n}]"),
        (
            'encode_tfvars({ a = 1, bcd = {}, e = { "f g" = true }, hi = 2 })',
            'a   = 1\nbcd = {}\ne = {\n  "f g" = true\n}\nhi = 2\n',
        ),
        ('decode_tfvars("a = [1 + 1]\\r\\nb = <<E\\nx\\nE\\n")', {"a": [2], "b": "x\n"}),
    ],
)
def test_the_built_in_provider(expression, expected):
    assert value_of(f"provider::terraform::{expression}") == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f'base64gunzip("{gzipped(b"hello")}")', "hello"),
        ('urldecode("a+b%2F%C3%A9")', "a b/é"),
        ('can(urldecode("100%"))', False),
        ('can(base64gunzip("YQ=="))', False),
        ('templatestring("$${a}", { a = [1] })', [1]),
        ('templatefile("countdown", { n = 2 })', "2<1>"),
    ],
    ids=["gunzip", "urldecode", "bad escape", "bad gzip", "inline template", "nested template"],
)
def test_opentofu(expression, expected):
    assert value_of(expression, opentofu=True) == expected
