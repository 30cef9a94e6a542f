"""Facts of `module` blocks."""

import re
from collections.abc import Mapping

from scanner.facts.model import ModuleCall
from scanner.hcl.blocks import Block
from scanner.terraform.secrets import mask_secrets
from scanner.terraform.sources import Source, apply_alias, is_commit_sha, parse_source

_VERSION_IN_COMMENT = r"(?<![\w.])v?[0-9]++\.[0-9]++(?:\.[0-9]++(?:-[0-9A-Za-z.]++)?)?(?!\.?\w)"


def module_call(block: Block, directory: str, aliases: Mapping[str, str]) -> ModuleCall:
    source = _source(block, directory)
    return ModuleCall(
        name=block.labels[0],
        source=source.written,
        source_kind=source.kind,
        address=apply_alias(source.address, aliases) if aliases else source.address,
        version=source.version,
        pinned=source.pinned,
        count="count" in block.arguments,
        for_each="for_each" in block.arguments,
        file=block.source.name,
        line=block.line,
    )


def version_comment(block: Block, call: ModuleCall) -> str:
    """Give the release that a comment claims a commit to be."""
    if call.source_kind != "git" or not is_commit_sha(call.version):
        return ""
    found = re.search(_VERSION_IN_COMMENT, block.comment_after("source"))
    return found[0] if found else ""


def _source(block: Block, directory: str) -> Source:
    source, version = _literal(block, "source"), _literal(block, "version")
    if source is None:
        written = _as_written(block, "source")
        return Source(written, "unknown", written, "", "none")
    if version is not None:
        return parse_source(source, version, directory)
    parsed = parse_source(source, "", directory)
    if parsed.kind not in ("registry", "private_registry"):
        return parsed
    return parsed._replace(version=_as_written(block, "version"), pinned="range")


def _literal(block: Block, name: str) -> str | None:
    """Give an argument's text, empty if it is unset, or None if it is computed."""
    value = block.value(name)
    if isinstance(value, str):
        return None if "${" in value else value  # JSON leaves templates in its strings.
    if value is None:
        return ""
    return block.text_of(name) if type(value) in (int, float) else None


def _as_written(block: Block, name: str) -> str:
    text = block.text_of(name)
    is_template = text.startswith('"') and text.endswith('"')
    return mask_secrets(text[1:-1] if is_template else text)
