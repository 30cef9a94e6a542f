"""A block with its override files' blocks laid over it, argument by argument."""

from collections.abc import Collection, Sequence

from scanner.hcl.blocks import Block, Value


class Overridden:
    """A `Block` that stays where its base was declared."""

    def __init__(self, base: Block) -> None:
        self.type, self.labels = base.type, base.labels
        self.source, self.line = base.source, base.line
        self.layers: list[Block] = []
        """The base, then each override in the order that it applies."""
        self._setters: dict[str, Block] = {}
        self.lay(base)

    def lay(self, override: Block) -> None:
        self.layers.append(override)
        self._setters.update(dict.fromkeys(override.arguments, override))

    @property
    def arguments(self) -> Collection[str]:
        return self._setters

    @property
    def has_blocks(self) -> bool:
        return any(layer.has_blocks for layer in self.layers)

    def blocks(self, type: str, labels: int = 0) -> Sequence[Block]:
        """Nested blocks replace those of their type, except `lifecycle`, which merges."""
        found = [nested for layer in self.layers if (nested := layer.blocks(type, labels))]
        if type != "lifecycle" or not found:
            return found[-1] if found else []
        merged = Overridden(found[0][0])
        for nested in found[1:]:
            merged.lay(nested[0])
        return [merged]

    def _setter(self, name: str) -> Block:
        return self._setters.get(name, self.layers[0])

    def value(self, name: str) -> Value:
        return self._setter(name).value(name)

    def reference(self, name: str) -> str | None:
        return self._setter(name).reference(name)

    def text_of(self, name: str) -> str:
        return self._setter(name).text_of(name)

    def line_of(self, name: str) -> int:
        return self.layers[0].line_of(name) if name in self.layers[0].arguments else self.line

    def comment_after(self, name: str) -> str:
        return self._setter(name).comment_after(name)
