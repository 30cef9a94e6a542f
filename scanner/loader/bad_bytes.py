"""Report bytes that are not UTF-8. Terraform accepts them in comments, and only there."""

from collections.abc import Iterator, Sequence
from typing import Literal

from scanner.hcl.blocks import Block, SourceText
from scanner.hcl.parser import nodes, parse_expression
from scanner.hcl.problems import BadSyntax
from scanner.hcl.reader.native import NativeBlock
from scanner.loader.diagnostics import Diagnostics

_REPLACED = "\N{REPLACEMENT CHARACTER}"


def report_bad_bytes(
    source: SourceText, blocks: Sequence[Block], content: bytes, diagnostics: Diagnostics
) -> None:
    """`source` holds `content` as text. The report stands for any syntax error that it has."""
    if line := _first_bad_line(source.text, content):
        is_in_code = source.problems or source.name.endswith(".json") or any(map(_is_hit, blocks))
        severity: Literal["error", "warning"] = "error" if is_in_code else "warning"
        diagnostics.add(severity, "File is not UTF-8", "Save it as UTF-8.", source.name, line)
        source.problems.clear()


def _first_bad_line(text: str, content: bytes) -> int | None:
    """A valid file can hold the replacement character too."""
    lines = zip(text.split("\n"), content.split(b"\n"), strict=True)
    for number, (decoded, raw) in enumerate(lines, 1):
        if decoded.count(_REPLACED) > raw.count(_REPLACED.encode()):
            return number
    return None


def _is_hit(block: Block) -> bool:
    """Whether a label or a string has a bad byte, at any depth."""
    assert isinstance(block, NativeBlock)
    values = [text for text in map(block.text_of, block.arguments) if _REPLACED in text]
    try:
        strings = [*block.labels, *(string for text in values for string in _strings_in(text))]
    except (BadSyntax, RecursionError):
        return True
    return any(_REPLACED in string for string in strings) or any(map(_is_hit, block.children))


def _strings_in(expression: str) -> Iterator[str]:
    """The lines of one value may have comments between them."""
    for node in nodes.walk(parse_expression(expression)):
        if isinstance(node, nodes.Literal):
            yield str(node.value)
        elif isinstance(node, nodes.Reference):
            yield from (str(step.value) for step in node.steps if isinstance(step, nodes.Key))
