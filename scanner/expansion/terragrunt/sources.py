"""The `source` of a unit, or of a block in a stack file."""

from typing import NamedTuple

from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.paths import ROOT, from_root, spelled
from scanner.expansion.terragrunt.unresolved import needed, resolved
from scanner.hcl.blocks import Block
from scanner.lang.values import NULL, Null, Value
from scanner.loader.bodies import SourcePlace
from scanner.repos.tree import as_text
from scanner.secrets.urls import mask_secrets
from scanner.terraform.sources import Source
from scanner.terraform.terragrunt_source import parse_unit_source


class WrittenSource(NamedTuple):
    """`value` may hold a password."""

    block: Block
    value: Value
    directory: str
    """Where a relative source starts."""
    version: Value = NULL
    version_block: Block | None = None

    @property
    def place(self) -> SourcePlace:
        return SourcePlace(self.block.source.name, self.block.line_of("source"))

    @property
    def version_text(self) -> str | None:
        return "" if isinstance(self.version, Null) else spelled(self.version)

    def parsed(self) -> Source | None:
        """Give None if the source is unknown. A version that is unknown is left out."""
        return resolved(self._parsed)

    def _parsed(self) -> Source:
        text = needed(spelled(self.value))
        # Terragrunt ignores a local path's query, such as the ref left from a git URL.
        before, mark, query = text.partition("?")
        if mark and (path := self._parse(before)).kind == "local":
            return path._replace(written=mask_secrets(f"{path.written}?{as_text(query)}"))
        return self._parse(text)

    def _parse(self, text: str) -> Source:
        if ROOT in text:
            return parse_unit_source(as_text(f"./{from_root(text, self.directory)}"), ".")
        return parse_unit_source(as_text(text), as_text(self.directory), self.version_text or "")

    def shown(self) -> str:
        """Of a computed source, show only what the facts would: its address and its version."""
        parsed = self.parsed()
        if (
            isinstance(text := self.block.value("source"), str)
            and text == self.value
            and not self.version_block
        ):
            return mask_secrets(text)
        if parsed is None or parsed.kind == "unknown":
            return "a computed source"
        return f"{parsed.address} at {parsed.version}" if parsed.version else parsed.address


def unit_source(config: TerragruntConfig) -> WrittenSource | None:
    """Give None for a unit that runs its own directory."""
    setting = settings.terraform(config, "source")
    if setting is None:
        return None
    layer, block = setting
    written = WrittenSource(block, layer.value(block, "source"), config.directory)
    if spelled(written.value) == "":  # Unlike a null, it also takes back an include's source.
        return None
    if pin := resolved(lambda: settings.terraform(config, "version")):
        return written._replace(version=pin[0].value(pin[1], "version"), version_block=pin[1])
    return written
