"""Facts of `module` blocks."""

import re
from collections.abc import Callable, Mapping

from scanner.facts.model import ModuleCall
from scanner.hcl.blocks import Block
from scanner.terraform.secrets import mask_secrets
from scanner.terraform.sources import Source, apply_alias, is_commit_sha, parse_source

_VERSION_IN_COMMENT = r"(?<![\w.])v?[0-9]++\.[0-9]++(?:\.[0-9]++(?:-[0-9A-Za-z.]++)?)?(?!\.?\w)"

_Resolve = Callable[[Block, str], str | None]


def module_calls(
    blocks: list[Block], directory: str, setters: Mapping[str, Block], aliases: Mapping[str, str]
) -> list[ModuleCall]:
    """`setters` has the `locals` block that sets each name."""
    module_locals = None

    def resolve(block: Block, name: str) -> str | None:
        nonlocal module_locals
        if (text := _literal(block, name)) is not None:
            return text
        from scanner.scan.computed import Locals  # Few scans need the evaluator.

        module_locals = module_locals or Locals(setters)
        return module_locals.resolve(block, name)

    return [
        call_of(block.labels[0], block, _source(block, directory, resolve), aliases)
        for block in blocks
    ]


def call_of(name: str, block: Block, source: Source, aliases: Mapping[str, str]) -> ModuleCall:
    return ModuleCall(
        name=name,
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


def from_resolved(written: str, resolved: Source | None) -> Source:
    """The value of an unknown kind is not kept: nothing says which part of it is a secret."""
    if resolved is None or resolved.kind == "unknown":
        return Source(written, "unknown", written, "", "none")
    return resolved._replace(written=written)


def _source(block: Block, directory: str, resolve: _Resolve) -> Source:
    if (source := _literal(block, "source")) is not None:
        return _with_version(source, block, directory, resolve)
    source = resolve(block, "source")
    resolved = None if source is None else _with_version(source, block, directory, resolve)
    return from_resolved(as_written(block, "source"), resolved)


def _with_version(source: str, block: Block, directory: str, resolve: _Resolve) -> Source:
    parsed = parse_source(source, "", directory)
    if parsed.kind not in ("registry", "private_registry"):
        return parsed
    if (version := resolve(block, "version")) is not None:
        return parse_source(source, version, directory)
    return parsed._replace(version=as_written(block, "version"), pinned="range")


def _literal(block: Block, name: str) -> str | None:
    """Give an argument's text, empty if it is unset, or None if it is computed."""
    value = block.value(name)
    if isinstance(value, str):
        return None if "${" in value else value  # JSON leaves templates in its strings.
    if value is None:
        return ""
    return block.text_of(name) if type(value) in (int, float) else None


def as_written(block: Block, name: str) -> str:
    if isinstance(value := block.value(name), str):
        return mask_secrets(value)
    text = block.text_of(name)
    is_template = text.startswith('"') and text.endswith('"')
    return mask_secrets(text[1:-1] if is_template else text)
