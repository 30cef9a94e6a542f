"""Gather a module's top-level blocks by type and address, as Terraform does when it loads one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from scanner.hcl.blocks import Block
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.overrides import Overridden
from scanner.loader.reading import LABEL_COUNTS, ConfigFile
from scanner.terraform.file_names import is_override

_LABEL_HELP = ("no label", "one label: its name", "two labels: its type and its name")
# Labels joined by this sort as a tuple of them would, and several times as fast.
_LABEL_SEPARATOR = "\0"


class Declarations:
    """Each address is here once, with its overrides applied."""

    def __init__(self, files: Iterable[ConfigFile], diagnostics: Diagnostics) -> None:
        self._diagnostics = diagnostics
        self._named: defaultdict[str, dict[str, Block]] = defaultdict(dict)
        self._unnamed: defaultdict[str, list[Block]] = defaultdict(list)
        self.locals: dict[str, Block] = {}
        """The `locals` block that sets each name."""
        self.terraform_overrides: list[Block] = []

        overrides = []
        for file in files:
            if "override" in file.source.name and is_override(file.source.name):
                overrides.append(file)
            else:
                self._declare_all(file)
        for file in overrides:
            for block in file.blocks:
                if self._is_well_formed(block):
                    self._override(block)
        self._sorted = {
            type: [blocks[key] for key in sorted(blocks)] for type, blocks in self._named.items()
        }

    def named(self, type: str) -> Sequence[Block]:
        """Give the blocks of a type that has labels, sorted by them."""
        return self._sorted.get(type, ())

    def in_file_order(self, type: str) -> Collection[Block]:
        return self._named[type].values()

    def unnamed(self, type: str) -> Sequence[Block]:
        return self._unnamed.get(type, ())

    def _declare_all(self, file: ConfigFile) -> None:
        for block in file.blocks:
            type, labels = block.type, block.labels
            if LABEL_COUNTS.get(type) != len(labels):
                self._is_well_formed(block)
            elif labels:
                key = _key(block) if type == "provider" else _LABEL_SEPARATOR.join(labels)
                if (first := self._named[type].setdefault(key, block)) is not block:
                    self._repeated(block, block.line, _called(type, key), first)
                elif type == "module" and "source" not in block.arguments:
                    self._diagnostics.error(block, "Module has no source", "Add a source argument.")
            elif type == "locals":
                self._declare_locals(block)
            else:
                self._unnamed[type].append(block)

    def _declare_locals(self, block: Block) -> None:
        for name in block.arguments:
            first = self.locals.setdefault(name, block)
            if first is not block:
                self._repeated(block, block.line_of(name), f"local {name}", first)

    def _is_well_formed(self, block: Block) -> bool:
        count = LABEL_COUNTS.get(block.type)
        if count is None and not block.source.problems:  # Else it may be a broken block's child.
            cure = "Check its spelling. tffacts did not read it."
            self._diagnostics.warning(block, f'Unknown block type "{block.type}"', cure)
        elif count is not None and count != len(block.labels):
            cure = f"A {block.type} block takes {_LABEL_HELP[count]}."
            self._diagnostics.error(block, f"Wrong number of labels on {block.type}", cure)
        return count == len(block.labels)

    def _repeated(self, block: Block, line: int, what: str, first: Block) -> None:
        """An error where the facts have to leave one out; else they are whole, and it warns."""
        cure = f"Terraform refuses this: {first.source.name} has it too. Rename or remove one."
        listed = block.type not in ("locals", "provider", "check", "action")
        severity: Literal["error", "warning"] = "error" if listed else "warning"
        self._diagnostics.add(severity, f"Repeated {what}", cure, block.source.name, line)

    def _override(self, block: Block) -> None:
        if block.type == "terraform":
            self.terraform_overrides.append(block)
        elif block.type == "locals":
            for name in block.arguments:
                if name not in self.locals:
                    self._has_no_base(block, f"local {name}")
                self.locals[name] = block
        elif block.labels:
            self._override_named(block)
        elif block.type in ("moved", "import"):
            cure = "Move it to a file that is not an override file."
            self._diagnostics.error(block, f"{block.type} block in an override file", cure)

    def _override_named(self, block: Block) -> None:
        declared, key = self._named[block.type], _key(block)
        base = declared.get(key)
        if base is not None:
            declared[key] = merged = base if isinstance(base, Overridden) else Overridden(base)
            merged.lay(block)
        elif block.type == "provider" and _LABEL_SEPARATOR not in key:
            declared[key] = block  # A default provider configuration always exists, if only empty.
        else:
            self._has_no_base(block, _called(block.type, key))

    def _has_no_base(self, block: Block, what: str) -> None:
        cure = "Declare it in a file that is not an override file, or remove it here."
        self._diagnostics.error(block, f"Nothing to override for {what}", cure)


def _key(block: Block) -> str:
    key = _LABEL_SEPARATOR.join(block.labels)
    if block.type == "provider" and (alias := block.value("alias")):
        return (
            key + _LABEL_SEPARATOR + (alias if isinstance(alias, str) else block.text_of("alias"))
        )
    return key


def _called(type: str, key: str) -> str:
    return f"{type} {key.replace(_LABEL_SEPARATOR, '.')}"
