"""The files that a unit's `generate` blocks write."""

import posixpath
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.merging import member
from scanner.expansion.terragrunt.paths import template_parts
from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.native import read_native
from scanner.lang.types import STRING
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Null, Value
from scanner.loader.bodies import SourcePlace
from scanner.loader.constants import known_text

_STRING_OR_ESCAPE = re.compile(r'\\.|"')


class Generated(NamedTuple):
    name: str
    place: SourcePlace
    path: str | None
    """From the module's directory. None if it is unknown."""
    contents: Value
    text: str | None
    """None if it is unknown, or may not be written."""
    holes: dict[str, Value]
    """Each unknown part of the text stands in it as a variable. These are their values."""
    yields: bool
    """Whether a file that is already there stays."""


def generated_files(config: TerragruntConfig) -> Iterator[Generated]:
    hole_names = (f"terragrunt_unknown_{number}" for number in count())
    for name, (block, file, line) in settings.generates(config).items():
        disable, contents = member(block, "disable"), member(block, "contents")
        if known_text(disable) == "true":
            continue
        if not (isinstance(disable, Null) or known_text(disable)):
            contents = unknown_from("generate", disable, contents)
        path = known_text(member(block, "path"))
        text = contents if isinstance(contents, str) else None
        holes: dict[str, Value] = {}
        if text is None and path and path.endswith((".tf", ".tofu")):
            text, holes = _with_variables(contents, hole_names)
        yields = known_text(member(block, "if_exists")) == "skip"
        path = path and posixpath.normpath(path)
        yield Generated(name, SourcePlace(file, line), path, contents, text, holes, yields)


def _with_variables(contents: Value, names: Iterator[str]) -> tuple[str | None, dict[str, Value]]:
    """An unknown in a string or in place of a value leaves the rest of a file readable."""
    text = ""
    holes: dict[str, Value] = {}
    for part in template_parts(contents):
        if isinstance(part, str):
            text += part
            continue
        line, name = text.rpartition("\n")[2], next(names)
        if "<<" in text or line.endswith("$") or line.count("${") > line.count("}"):
            return None, {}
        if _STRING_OR_ESCAPE.findall(line).count('"') % 2:
            text, holes[name] = f"{text}${{var.{name}}}", unknown_from("text", part, type=STRING)
        else:
            text, holes[name] = f"{text}var.{name}", unknown_from("code", part)
    read_native(source := SourceText("", text))
    return (None, {}) if source.problems else (text, holes)
