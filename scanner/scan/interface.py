"""Facts of `variable` and `output` blocks."""

from scanner.facts.model import Output, Variable
from scanner.hcl.blocks import Block
from scanner.loader.diagnostics import Diagnostics

_OLD_TYPES = {'"string"': "string", '"list"': "list(string)", '"map"': "map(string)"}


def variable(block: Block, diagnostics: Diagnostics) -> Variable:
    arguments = block.arguments
    has_type = "type" in arguments
    if has_type and (type := block.text_of("type"))[0] == '"':
        _warn_of_quoted_type(block, type, diagnostics)
    described = "description" in arguments and _is_described(block)
    sensitive = "sensitive" in arguments and _is_sensitive(block)
    return Variable(block.labels[0], has_type, described, sensitive, "default" in arguments)


def output(block: Block) -> Output:
    described = "description" in block.arguments and _is_described(block)
    sensitive = "sensitive" in block.arguments and _is_sensitive(block)
    return Output(block.labels[0], described, sensitive)


def _warn_of_quoted_type(block: Block, type: str, diagnostics: Diagnostics) -> None:
    if not block.source.name.endswith(".json"):  # JSON has no other way to write a type.
        cure = f"This is Terraform 0.11 syntax. Write {_OLD_TYPES.get(type, 'it')} without quotes."
        file, line = block.source.name, block.line_of("type")
        diagnostics.add("warning", "Quoted variable type", cure, file, line)


def _is_described(block: Block) -> bool:
    text = block.text_of("description")
    # Most are plainly not empty, and decoding them all would slow a scan.
    return (text[0] == '"' and text[1] != '"') or block.value("description") not in (None, "")


def _is_sensitive(block: Block) -> bool:
    value = block.value("sensitive")
    return value is True or value in ("true", "1")  # The strings that convert to true.
