"""Facts of `module` blocks."""

import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from scanner.facts.model import ComputedSource, ModuleCall
from scanner.hcl.blocks import Block
from scanner.secrets.urls import MASK, OMITTED, mask_secrets, mask_tokens
from scanner.terraform.sources import Source, apply_alias, is_commit_sha, is_oci, parse_source

# Such as `v1.2`, or `1.2.0-rc.1` in `# tag 1.2.0-rc.1`, but no part of `10.0.0.1`.
_VERSION_IN_COMMENT = r"(?<![\w.])v?[0-9]++\.[0-9]++(?:\.[0-9]++(?:-[0-9A-Za-z.]++)?)?(?!\.?\w)"
# The `user:token@` of `https://user:token@host/`. A plain `git@` stays.
_USERINFO = re.compile(r"(?<=://)(?!git@)[^/]*@")
_SIGNS_OF_SECRETS = frozenset("@?&=\\")

_Resolve = Callable[[Block, str], str | None]


class ScannedCall(Struct, frozen=True, gc=False):
    facts: ModuleCall
    computed: ComputedSource | None
    is_oci: bool


def module_calls(
    blocks: Iterable[Block],
    directory: str,
    setters: Mapping[str, Block],
    aliases: Mapping[str, str],
) -> list[ScannedCall]:
    """`setters` has the `locals` block that sets each name."""
    constants = None

    def resolve(block: Block, name: str) -> str | None:
        nonlocal constants
        if (text := _literal(block, name)) is not None:
            return text
        from scanner.loader.constants import Constants  # Few scans need the evaluator.

        constants = constants or Constants(setters)
        return constants.text(block, name)

    def read(block: Block) -> ScannedCall:
        name = block.labels[0]
        if (text := _literal(block, "source")) is not None:
            source = _with_version(text, block, directory, resolve)
            return ScannedCall(_call(name, block, source, aliases), None, is_oci(source))
        text = resolve(block, "source")
        resolved = None if text is None else _with_version(text, block, directory, resolve)
        return evaluated_call(name, block, resolved, aliases)

    return list(map(read, blocks))


def evaluated_call(
    name: str, block: Block, resolved: Source | None, aliases: Mapping[str, str]
) -> ScannedCall:
    """The value of an unknown kind is not kept: nothing says which part of it is a secret."""
    if resolved is None or resolved.kind == "unknown":
        is_masked = resolved is not None and _is_masked(resolved.written)
        written = as_written(block, "source", MASK if is_masked else "")
        source = Source(written, "unknown", written, "", "none")
    else:
        written = as_written(block, "source", resolved.written)
        source = resolved._replace(written=written)
    computed = _computed(resolved) if resolved and resolved.written != written else None
    return ScannedCall(
        _call(name, block, source, aliases), computed, bool(resolved and is_oci(resolved))
    )


def _is_masked(text: str) -> bool:
    return MASK in text or OMITTED in text


def _computed(resolved: Source) -> ComputedSource | None:
    """A lookup needs the scheme, port and letter case, which the address has lost."""
    is_listed = resolved.kind in ("git", "s3")
    url = _USERINFO.sub("", re.split("[?#]", resolved.written)[0]) if is_listed else ""
    has_secret = MASK in resolved.written
    return ComputedSource(url, has_secret) if url or has_secret else None


def _call(name: str, block: Block, source: Source, aliases: Mapping[str, str]) -> ModuleCall:
    written, kind, address, version, pinned = source
    address = apply_alias(address, aliases) if aliases else address
    count, for_each = "count" in block.arguments, "for_each" in block.arguments
    file, line = block.source.name, block.line
    return ModuleCall(name, written, kind, address, version, pinned, count, for_each, file, line)


def version_comment(block: Block, call: ModuleCall) -> str:
    """Give the release that a comment claims a commit to be."""
    if call.source_kind != "git" or not is_commit_sha(call.version):
        return ""
    found = re.search(_VERSION_IN_COMMENT, block.comment_after("source"))
    return found[0] if found else ""


def _with_version(source: str, block: Block, directory: str, resolve: _Resolve) -> Source:
    parsed = parse_source(source, "", directory)
    if parsed.kind not in ("registry", "private_registry") or is_oci(parsed):
        return parsed
    if (version := resolve(block, "version")) is not None:
        return parse_source(source, version, directory)
    return parsed._replace(version=as_written(block, "version"), pinned="range")


def _literal(block: Block, name: str) -> str | None:
    """Give an argument's text, empty if it is unset, or None if it is computed."""
    value = block.value(name)
    if isinstance(value, str):
        return None if "${" in value or "%{" in value else value  # JSON leaves templates in.
    if value is None:
        return ""
    return block.text_of(name) if type(value) in (int, float) else None


def as_written(block: Block, name: str, value: str = "") -> str:
    """Give an argument's text without its secrets. `value` is its masked value, if known."""
    decoded = block.value(name)
    text = decoded if isinstance(decoded, str) else block.text_of(name)
    if isinstance(decoded, str) and ("}" not in text or mask_secrets(text) == value):
        return mask_secrets(text)  # It is no template.
    text = mask_tokens(text)
    if _is_masked(value) or not _SIGNS_OF_SECRETS.isdisjoint(text):
        from scanner.secrets.expressions import mask_literals  # Few scans need the parser.

        text = mask_literals(text, value, is_template=isinstance(decoded, str))
    is_quoted = not isinstance(decoded, str) and text.startswith('"') and text.endswith('"')
    return text[1:-1] if is_quoted else text
