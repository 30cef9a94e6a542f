"""Read a .tfvars file, or a .tfbackend file, which is written the same way."""

from collections.abc import Iterable
from typing import NamedTuple

from scanner.files.reading import WIDE_CURE, wide_encoding
from scanner.hcl.blocks import Block, SourceText
from scanner.hcl.reader.native import read_native
from scanner.loader.reading import WHY_UNREAD
from scanner.repos.tree import Unread, as_text

VARIABLE_SUFFIXES = (".tfvars", ".tfvars.json")


class VariableFile(NamedTuple):
    name: str
    body: Block | None
    """With none, `fault` says why."""
    fault: str = ""
    line: int = 1
    is_invalid: bool = False
    """Whether Terraform would refuse it too."""


def is_loaded_by_itself(name: str) -> bool:
    name = name.removesuffix(".json")
    return name == "terraform.tfvars" or name.endswith(".auto.tfvars")


def loaded_by_itself(names: Iterable[str]) -> list[str]:
    """Give those of a root's files that Terraform loads unasked, in the order that it does."""
    return sorted(filter(is_loaded_by_itself, names), key=lambda n: (".auto.tfvars" in n, n))


def read_variable_file(
    name: str, content: bytes | Unread, may_hold_blocks: bool = False
) -> VariableFile:
    name = as_text(name)
    if isinstance(content, Unread):
        return VariableFile(name, None, WHY_UNREAD[content])
    if encoding := wide_encoding(content):
        return VariableFile(
            name, None, f"File is {encoding} or binary. {WIDE_CURE}", is_invalid=True
        )
    text = content.decode("utf-8-sig", errors="replace")
    if name.endswith(".json"):
        return read_json_variables(name, text)
    source = SourceText(name, text)
    body = read_native(source)
    if body.children and not (may_hold_blocks or source.problems):
        fault = "A .tfvars file can't hold a block. Write `name = {` for a map."
        return VariableFile(name, None, fault, body.children[0].line, is_invalid=True)
    return _checked(source, body)


def read_json_variables(name: str, text: str) -> VariableFile:
    from scanner.hcl.reader.json_syntax import read_json

    source = SourceText(name, text)
    body = read_json(source)
    if body is not None:
        list(body.arguments)  # JSON shows some errors only when it is gone through.
    return _checked(source, body)


def _checked(source: SourceText, body: Block | None) -> VariableFile:
    if source.problems:
        summary, detail, line = source.problems[0]
        return VariableFile(source.name, None, f"{summary}. {detail}", line, is_invalid=True)
    return VariableFile(source.name, body)
