"""Read a file once, though a repo holds many copies of it, such as `versions.tf`."""

from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.native import NativeBlock, read_native

# Bounds on memory: a file's blocks take some ten times its size.
_MOST_KEPT_CHARACTERS = 2_000_000
_MOST_REMEMBERED = 100_000
# Hashing every character would cost a quarter of what copies save.
_SAMPLE_STEP = 11


class Copies:
    """Keeps the blocks of a valid file from the second time that its text is seen."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._kept: dict[int, NativeBlock] = {}
        self._kept_characters = 0

    def read(self, source: SourceText) -> NativeBlock:
        text = source.text
        sample = hash((len(text), text[::_SAMPLE_STEP]))
        if (kept := self._kept.get(sample)) and kept.source.text == text:
            children = [child.within(source) for child in kept.children]
            return NativeBlock("", (), 0, 1, source, kept.arguments, children)
        body = read_native(source)
        if sample not in self._seen:
            if len(self._seen) >= _MOST_REMEMBERED:
                self._seen.clear()
            self._seen.add(sample)
        elif not source.problems and len(text) <= _MOST_KEPT_CHARACTERS:
            self._kept_characters += len(text)
            if self._kept_characters > _MOST_KEPT_CHARACTERS:
                self._kept, self._kept_characters = {}, len(text)
            self._kept[sample] = body
        return body
