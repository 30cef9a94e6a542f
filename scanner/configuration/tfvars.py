"""Read a .tfvars file."""

from typing import NamedTuple

from scanner.configuration.bodies import arguments_of
from scanner.configuration.packages import WHY_UNREAD
from scanner.files import wide_encoding
from scanner.hcl.blocks import Block, Source
from scanner.hcl.reader.json_syntax import read_json
from scanner.hcl.reader.native import NativeBlock, read_native
from scanner.repos.tree import Unread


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


def read_variable_file(name: str, content: bytes | Unread) -> VariableFile:
    if isinstance(content, Unread):
        return VariableFile(name, None, WHY_UNREAD[content])
    if encoding := wide_encoding(content):
        return VariableFile(name, None, f"File is {encoding}. Save it as UTF-8.", is_invalid=True)
    source = Source(name, content.decode("utf-8-sig", errors="replace"))
    body: Block | None = read_json(source) if name.endswith(".json") else read_native(source)
    if body is not None:
        arguments_of(body)  # JSON shows some errors only when it is gone through.
    if source.problems:
        summary, detail, line = source.problems[0]
        return VariableFile(name, None, f"{summary}. {detail}", line, is_invalid=True)
    if isinstance(body, NativeBlock) and body.children:
        fault = "A .tfvars file can't hold a block. Write `name = {` for a map."
        return VariableFile(name, None, fault, body.children[0].line, is_invalid=True)
    return VariableFile(name, body)
