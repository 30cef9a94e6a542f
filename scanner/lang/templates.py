"""Evaluate templates: join their parts into a string."""

import unicodedata
from collections.abc import Iterable
from typing import TypeGuard

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.nodes import Node
from scanner.hcl.parser.templates import normalized
from scanner.lang.loops import (
    Evaluate,
    evaluate_for,
    required,
)
from scanner.lang.marks import marked, unmarked
from scanner.lang.scope import FAILED, Scope
from scanner.lang.types import STRING
from scanner.lang.unknowns import is_infinite, unknown_from
from scanner.lang.values import (
    Derivation,
    Items,
    Unknown,
    Value,
)

_LONGEST_PREFIX = 128


def is_broken_text(value: Value) -> TypeGuard[Unknown]:
    """Whether a template had a part that is no string. Terraform goes on with its `prefix`."""
    return isinstance(value, Unknown) and value.origin is FAILED and value.type == STRING


def evaluate_template(node: n.Template, scope: Scope, evaluate: Evaluate) -> Value:
    return _joined(node, [evaluate(part, scope) for part in node.parts], scope)


def evaluate_template_loop(node: n.TemplateLoop, scope: Scope, evaluate: Evaluate) -> Value:
    parts, marks = unmarked(evaluate_for(node.loop, scope, evaluate))
    if not isinstance(parts, Items):
        return unknown_from("template", parts, type=STRING)
    return marked(_joined(node, parts, scope), marks)


def _joined(node: Node, parts: Iterable[Value], scope: Scope) -> Value:
    texts: list[str] = []
    given: list[Value] = []
    marks, is_known = 0, True
    for part in parts:
        if not isinstance(part, str):
            part, part_marks = unmarked(part)
            marks |= part_marks
            if not isinstance(part, Unknown) or is_infinite(part):
                part = required(node, part, STRING, "a part of a template", scope)
        given.append(part)
        if is_known := is_known and isinstance(part, str):
            texts.append(str(part))
    scope.budget.spend_on_text(sum(map(len, texts)))
    text = normalized("".join(texts))
    if is_known:
        return marked(text, marks)
    if all(isinstance(part, str) or is_broken_text(part) for part in given):
        return marked(Unknown(STRING, FAILED, prefix=text), marks)
    return marked(
        Unknown(STRING, Derivation("template", tuple(given)), True, sure_prefix(text)), marks
    )


def sure_prefix(text: str) -> str:
    """What follows may join the last letter, as an accent does."""
    prefix = text[:_LONGEST_PREFIX] if text.isascii() else ""
    return prefix if prefix and unicodedata.category(prefix[-1])[0] == "P" else prefix[:-1]
