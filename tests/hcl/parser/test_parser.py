"""The parser: how it groups, where its nodes stand, and what it makes of templates."""

import random

import pytest

from fuzz.agreement import check_expression, check_file
from scanner.hcl.parser import nodes as n
from scanner.hcl.parser import parse_expression, parse_json, parse_template
from scanner.hcl.problems import BadSyntax
from tests.hcl.reader.test_native import PLACES, TOKENS


def shape(node):
    """Spell a tree with a bracket around each node that has children."""
    match node:
        case n.Literal():
            return repr(node.value)
        case n.Numeral():
            return node.text
        case n.Reference():
            steps = (f".{s}" if isinstance(s, str) else f"[{s.value!r}]" for s in node.steps)
            return node.name + "".join(steps)
        case n.SplatItem():
            return "it"
        case n.Unary() | n.Binary():
            head = node.operator
        case n.Attribute():
            head = f".{node.name}"
        case n.Call():
            head = node.name + "..." * node.expands_last
        case n.For():
            head = f"for {node.key_name},{node.value_name}" + "..." * node.groups
        case _:
            head = type(node).__name__
    return f"({' '.join([head, *map(shape, node.children())])})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a || b && c == d < e + f * -g", "(|| a (&& b (== c (< d (+ e (* f (- g)))))))"),
        ("!a % b - c >= d != e && f || g", "(|| (&& (!= (>= (- (% (! a) b) c) d) e) f) g)"),
        ("a - b + c", "(+ (- a b) c)"),
        ("a / b * c % d", "(% (* (/ a b) c) d)"),
        ("(a + b) * c", "(* (Group (+ a b)) c)"),
        ("a || b ? c : d ? e : f", "(Conditional (|| a b) c (Conditional d e f))"),
        ("a ? b ? c : d : e", "(Conditional a (Conditional b c d) e)"),
        ("-a.b[c]", "(- (Index a.b c))"),
        ("a-b - 1", "(- a-b 1)"),
        ('a.b[0]["c"].1.d', "a.b[0]['c'][1].d"),
        ("a[b].c", "(.c (Index a b))"),
        ("a[*].b[0]", "(Splat a (Index (.b it) 0))"),
        ("a.*.b[0]", "(Index (Splat a (.b it)) 0)"),
        ("a[*].b[*].c", "(Splat a (Splat (.b it) (.c it)))"),
        ("p::q::f(a, b...)", "(p::q::f... a b)"),
        ("f(\n  a, # b\n)", "(f a)"),
        ("[true, null, 007, 1.50, 1e3,]", "(TupleOf True None 7 1.50 1e3)"),
        ("{ a = b\n  (c) : d, null = 1 }", "(ObjectOf 'a' b (Group c) d 'null' 1)"),
        ("{ a = b\n  -1 = c }", "(ObjectOf 'a' b (- 1) c)"),
        ("[for v in a : v if b]", "(for ,v a v b)"),
        ("{ for k, v in a :\n  k => v... }", "(for k,v... a k v)"),
        ("[(for)]", "(TupleOf (Group for))"),
    ],
)
def test_grouping(text, expected):
    assert shape(parse_expression(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'"\t\"\\\u00e9\U0001F600"', repr('\t"\\é😀')),
        (r'"e\u0301"', "'é'"),
        ('"$${a} %%{b} $ % $$"', "'${a} %{b} $ % $$'"),
        ('"${a}"', "(Group a)"),
        ('"${a} ${"${b}"}"', "(Template a ' ' (Group b))"),
        ('"x ${~ a ~} y"', "(Template 'x' a 'y')"),
        ('"%{if a}x%{else}y%{endif}"', "(Template (Conditional a (Template 'x') (Template 'y')))"),
        ('"%{for v in a}${v}%{endfor}"', "(Template (TemplateLoop (for ,v a (Template v))))"),
        ('<<E\n  "a"\\n\n E2\n  E', repr('  "a"\\n\n E2\n')),
        ("<<E\nE", "''"),
        ("<<-E\n    a\n\n  b\n    E", repr("  a\n\nb\n")),
        ("<<-E\n  a\n  ${b}\nE", r"(Template 'a\n' '' b '\n')"),
        ("<<-E\n  a\n${b}\nE", r"(Template '  a\n' b '\n')"),
        ("<<E\n${a ~}\n  b\nE", r"(Template a '' '  b\n')"),
    ],
)
def test_templates(text, expected):
    assert shape(parse_expression(text)) == expected


def test_a_template_file_has_no_quotes_or_escapes_and_keeps_its_line_ends():
    assert shape(parse_template('"\\n\r\n${a}')) == r"""(Template '"\\n\r\n' a)"""


def test_a_string_in_json_is_a_template_unless_it_must_be_a_constant():
    text = 'x {"${a}": ["${b}", 1.50, null]} y'
    assert shape(parse_json(text, 2)) == "(ObjectOf (Group a) (TupleOf (Group b) 1.50 None))"
    constant = parse_json(text, 2, has_templates=False)
    assert shape(constant) == "(ObjectOf '${a}' (TupleOf '${b}' 1.50 None))"


def test_each_node_spans_its_own_text():
    text = 'f( -a.b[0] , /* é */ "x${ c[d] }" ) ? { k = (e) } : [for v in g[*].h : 1.5] # end'
    assert [text[node.start : node.end] for node in n.walk(parse_expression(text))] == [
        text.removesuffix(" # end"),
        'f( -a.b[0] , /* é */ "x${ c[d] }" )',
        *("-a.b[0]", "a.b[0]", '"x${ c[d] }"', "x", "c[d]", "c", "d"),
        *("{ k = (e) }", "k", "(e)", "e"),
        *("[for v in g[*].h : 1.5]", "g[*].h", "g", ".h", "", "1.5"),
    ]


@pytest.mark.parametrize(
    ("marked", "summary"),
    [
        ("a + @", "Invalid expression"),
        ("a @b", "Invalid expression"),
        ("a ? b@", "Invalid expression"),
        ("f(a...@, b)", "Invalid expression"),
        ("{ a = 1 @b = 2 }", "Invalid expression"),
        ("[for a in b : a @=> a]", "Invalid expression"),
        ("@1.2.3", "Invalid number"),
        ("a.@0.1", "Invalid index"),
        ("@'a'", "Invalid character"),
        ('"a@\\q"', "Invalid string"),
        ('"%{if a}@%{endfor}"', "Unbalanced template directive"),
        ("<<E\na\n@", "Unclosed heredoc"),
        ("[" * 200 + "@[", "Nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_stands_where_the_text_goes_wrong(marked, summary):
    with pytest.raises(BadSyntax) as caught:
        parse_expression(marked.replace("@", ""))
    assert (caught.value.at, caught.value.summary) == (marked.index("@"), summary)


def test_random_token_rows_are_judged_as_the_block_reader_does():
    rng = random.Random(1)
    places = [place.removeprefix("x = ") for place in PLACES if place.startswith("x = ")]
    accepted = 0
    for _ in range(5000):
        text = rng.choice(places).replace("@", "".join(rng.choices(TOKENS, k=rng.randint(1, 6))))
        accepted += check_expression(text)
        check_file(f"x = {text}\n")
    assert accepted > 500
