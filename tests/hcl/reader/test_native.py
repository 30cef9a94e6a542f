"""The native reader: its verdicts against HashiCorp's parser, its recovery and its literals."""

import random

import pygohcl
import pytest

from scanner.hcl.blocks import Computed, SourceText
from scanner.hcl.reader.native import read_native

WORDS = r"""a b for in if é 1 0 1.5 e3 . ... * [ ] ( ) { } " "x" ${ %{ $ % ~ ~} , = : :: ? => == - !
< / && /*c*/ // \ \n \u00e9 else f( [*] .* .0 %{endif} %{endfor} $${ %%{"""
TOKENS = [
    *WORDS.split(),
    *["\n", "\n", "\r\n", "\r", " ", " ", "\t", "#c\n", "<<E\n", "<<-E\n", "\nE\n", "k = "],
    *["for x in y :", "%{if a}", "%{for a in b}"],
]
PLACES = [
    *["@", "b {@}", "b @{\n}", "x = @", "x = a@", "x = (a@)", "x = [@]", "x = {@}", "x = f(@)"],
    *['x = "@"', 'x = "${@}"', "x = <<E\n@\nE", "x = {a = @}"],
    *["x = {for a in b: @}", "x = [for a in b: @]"],
    *["b {\n  x = @\n}", "x = f(a, @)", "x = f(g(@), [])", "x = (a ? b\n@)", "x = []@"],
]


def read(text):
    return read_native(SourceText("main.tf", text))


def hashicorp_accepts(text):
    try:
        pygohcl.loads(text, keep_interpolations=True)
    except pygohcl.HCLParseError:
        return False
    except pygohcl.HCLInternalError:  # It parsed, but has no JSON form.
        pass
    return True


def test_random_token_rows_are_judged_as_hashicorp_does():
    rng = random.Random(0)
    accepted = 0
    for _ in range(20_000):
        row = "".join(rng.choices(TOKENS, k=rng.randint(1, 6)))
        text = rng.choice(PLACES).replace("@", row) + "\n"
        valid = hashicorp_accepts(text)
        assert (not read(text).source.problems) == valid, text
        accepted += valid
    assert accepted > 1000


@pytest.mark.parametrize(
    ("broken", "line", "summary"),
    [
        ("b {\n  x = = 1\n}", 3, "Missing expression"),
        ("b {\n  x = 1", 2, "Unclosed block"),
        ('b {\n  x = "open\n}', 3, "Unclosed string"),
        ("b {\n  x = [1,\n}", 4, "Missing expression"),
        ("b {\n  x = <<EOT\n}", 3, "Unclosed heredoc"),
        ("b {\n  x = 'a'\n  y = <<EOT\nghost {\n}\nEOT\n}", 3, "Invalid character"),
        ("b {\n  x = 1;\n/*\nghost {\n}\n*/\n}", 3, "Invalid character"),
        ("<<<<<<< HEAD", 2, "Merge conflict marker"),
        ("}", 2, "Unexpected }"),
        ("x = 1\n}", 3, "Unexpected }"),
    ],
)
def test_reading_resumes_at_the_next_top_level_block(broken, line, summary):
    body = read(f'before {{}}\n{broken}\nafter "x" {{\n  a = 1\n}}\n')
    assert [block.type for block in body.children] == ["before", "after"]
    assert [(problem.line, problem.summary) for problem in body.source.problems] == [
        (line, summary)
    ]


def test_a_repeated_last_argument_is_reported_and_the_first_stands():
    body = read('a {\n  x = 1\n  x = 2\n}\n\nb "" "c" {\n  y = f(1 + 1)\n  d {}\n}\n')
    first, second = body.children
    assert [(problem.line, problem.summary) for problem in body.source.problems] == [
        (3, "Repeated argument")
    ]
    assert (first.value("x"), second.labels, second.line) == (1, ("", "c"), 6)
    assert (second.line_of("y"), second.children[0].line) == (7, 8)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'"a\n\u00e9$${b}%%{c}"', "a\né${b}%{c}"),
        ("-1.5", -1.5),
        ("(true) /* c */", True),
        ("<<-EOT\n    a\n      b\n  EOT", "a\n  b\n"),
        ('[1, # c\n "a", var.b]', [1, "a", Computed("var.b")]),
        ('{ a = { "b" : null }, c = f(1) }', {"a": {"b": None}, "c": Computed("f(1)")}),
        ("[1][0]", Computed("[1][0]")),
        ("[for a in b : a]", Computed("[for a in b : a]")),
        ('"a${b}"', Computed('"a${b}"')),
    ],
)
def test_literals_are_decoded(text, value):
    assert read(f"x = {text}\n").value("x") == value


def test_a_large_file_reads_as_a_small_one_does():
    def seen(block):
        values = {name: (block.text_of(name), block.line_of(name)) for name in block.arguments}
        return block.type, block.labels, values, list(map(seen, block.children))

    text = 'a "b" "c" {\n  x = "1" # v1\n  x = 2\n  d {\n    y = [1,\n 2]\n  }\n  z = 1 + 2\n}\n'
    small, large = SourceText("f", text), SourceText("f", text + "#" * 1_000_000)
    assert seen(read_native(large)) == seen(read_native(small))
    assert large.problems == small.problems != []
