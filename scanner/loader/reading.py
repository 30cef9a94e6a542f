"""Turn one configuration file's bytes into top-level blocks."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from scanner.files.reading import MAX_FILE_BYTES, WIDE_CURE, wide_encoding
from scanner.hcl.blocks import Block, SourceText
from scanner.loader.copies import Copies
from scanner.loader.diagnostics import Diagnostics
from scanner.repos.tree import Unread

# Every top-level block type of Terraform and OpenTofu, with its number of labels.
LABEL_COUNTS = {
    **dict.fromkeys(("terraform", "language", "locals", "moved", "removed", "import"), 0),
    **dict.fromkeys(("provider", "variable", "output", "module", "check"), 1),
    **dict.fromkeys(("resource", "data", "ephemeral", "action"), 2),
}

WHY_UNREAD = {
    Unread.MISSING: "does not exist",
    Unread.TOO_LARGE: f"is larger than {MAX_FILE_BYTES >> 20} MiB",
    Unread.LINK_LEAVES_REPO: "is outside the repo",
    Unread.LINK_DANGLES: "is a broken symlink",
    Unread.NOT_A_FILE: "is not a regular file",
    Unread.UNREADABLE: "can't be read",
}

_UNREAD: dict[Unread, tuple[Literal["error", "warning"], str, str]] = {
    Unread.TOO_LARGE: ("error", "File too large", "tffacts reads up to 32 MiB. Split the file."),
    Unread.UNREADABLE: ("error", "File can't be read", "Check its permissions."),
    Unread.MISSING: (
        "error",
        "File is missing",
        "It was listed, but was gone when tffacts came to read it. Scan again.",
    ),
    Unread.NOT_A_FILE: ("warning", "Not a regular file", "It was not read. Rename or remove it."),
    Unread.LINK_DANGLES: ("warning", "Broken symlink", "It was not read. Fix or remove the link."),
    Unread.LINK_LEAVES_REPO: (
        "warning",
        "Symlink leaves the repo",
        "It was not read. Copy the file in, or scan a directory that holds both the link and its "
        "target.",
    ),
}

_COPIES = Copies()


class ConfigFile(Struct, gc=False):
    source: SourceText
    blocks: Sequence[Block]


def read_file(path: str, content: bytes | Unread, diagnostics: Diagnostics) -> ConfigFile | None:
    """Syntax errors stay in the file's `source`: JSON finds more of them as it is walked."""
    if (text := text_of_file(path, content, diagnostics)) is None:
        return None
    file = _read_text(path, text, diagnostics)
    if "\N{REPLACEMENT CHARACTER}" in text and isinstance(content, bytes):
        from scanner.loader.bad_bytes import report_bad_bytes

        report_bad_bytes(file.source, file.blocks, content, diagnostics)
    return file


def text_of_file(path: str, content: bytes | Unread, diagnostics: Diagnostics) -> str | None:
    """Give None for a file that has no text to read, and say why."""
    if isinstance(content, Unread):
        diagnostics.add(*_UNREAD[content], path)
        return None
    if encoding := wide_encoding(content):
        summary = f"File is {encoding} or binary, not UTF-8"
        diagnostics.add("error", summary, WIDE_CURE, path, 1)
        return None
    return content.decode(errors="replace")


def _read_text(path: str, text: str, diagnostics: Diagnostics) -> ConfigFile:
    if path.endswith(".json"):
        from scanner.hcl.reader.json_syntax import read_json

        source = SourceText(path, text)
        document = read_json(source)
        return ConfigFile(source, list(document.all_blocks(LABEL_COUNTS)) if document else [])
    source = SourceText(path, text.removeprefix("\ufeff"))
    body = _COPIES.read(source)
    if body.arguments and not source.problems:
        cure = "Arguments belong inside a block, or in a .tfvars file."
        line = body.line_of(next(iter(body.arguments)))
        diagnostics.add("warning", "Argument outside any block", cure, path, line)
    return ConfigFile(source, body.children)
