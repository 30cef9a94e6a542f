"""One document, as a terminal and as Markdown show it."""

import pytest
from markdown_it import MarkdownIt

from scanner.output.formats.document import Bullets, Code, Heading, Item, Paragraph, Table, code
from scanner.output.formats.markdown import CUT_NOTICE, render
from scanner.output.formats.terminal import layout
from scanner.output.formats.text import ago, plural, printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def lines(width, *blocks):
    return ["".join(span.text for span in line) for line in layout(blocks, width)]


def test_words():
    assert [plural(2, noun) for noun in ("directory", "day", "address")] == [
        "2 directories",
        "2 days",
        "2 addresses",
    ]
    assert [ago(-5), ago(60), ago(200_000)] == ["just now", "1 minute ago", "2 days ago"]
    assert printable("é\x9b\u2066\udcff") == r"é\x9b\u2066\udcff"


def test_text_wraps_at_spaces_outside_code():
    item = Item(("needs ", code(">= 1, < 2"), ", or later"), ["a note"])
    assert lines(16, Bullets([item])) == [
        "  - needs",
        "    >= 1, < 2,",
        "    or later",
        "    a note",
    ]


def test_a_long_cell_is_never_broken():
    table = Table(("Path", "N"), [("日本", "1"), ("a/very/long/path/indeed", "20")], numeric=(1,))
    assert lines(20, table) == [
        "  Path             N",
        "  日本             1",
        "  a/very/long/path/indeed",
        "                  20",
    ]


@pytest.mark.parametrize("style", [str, code])
@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> &amp; [a](b) ![c](d)",
        "*a* _b_ ~~c~~ a_b \\",
        "a | b \\| c",
        "`a` ``b``",
        "# a",
        "- a",
        "1. a",
        "1.5",
        "> a\n\n---",
        "@team https://example.com/a|b",
    ],
)
def test_markdown_shows_text_as_it_is(text, style):
    shown = style(text)
    blocks = [Heading(text), Paragraph(shown), Bullets([Item(shown)]), Table(["h"], [[shown]])]
    inlines = [token.children for token in PARSER.parse(render(blocks)) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text", "code_inline"}
    seen = ["".join(child.content for child in children) for children in inlines]
    assert seen == [printable(text)] * 3 + ["h", printable(text)]


def test_markdown_mentions_nobody_and_keeps_code_fenced():
    assert render([Paragraph("ask @team")]) == "ask `@team`\n"
    [fence] = PARSER.parse(render([Code("a\n```\nb", "hcl")]))
    assert fence.content == "a\n```\nb\n"


def test_markdown_is_cut_between_rows():
    blocks = [Table(["n"], [[f"é{n}"] for n in range(100)])]
    whole = render(blocks)
    assert render(blocks, limit=len(whole.encode())) == whole
    cut = render(blocks, limit=200)
    assert len(cut.encode()) <= 200
    assert cut.endswith(" |\n" + CUT_NOTICE)


def test_a_last_cell_that_does_not_fit_wraps_below_its_row():
    rows = [
        ("1.0", "acme/a-long-name", "ops"),
        ("20.0", "acme/b", "acme/platform, acme/reliability"),
    ]
    assert lines(40, Table(("Score", "Repo", "Owners"), rows, numeric=(0,))) == [
        "  Score  Repo              Owners",
        "    1.0  acme/a-long-name  ops",
        "   20.0  acme/b",
        "           acme/platform,",
        "           acme/reliability",
    ]
