"""Mask the literals that an expression would put in a secret's place, wherever it writes them."""

import itertools
import re
from collections.abc import Iterator

from scanner.terraform.secrets import HOLE, MASK, secret_spans
from scanner.terraform.sketch_reader import SketchReader
from scanner.terraform.sketches import FORMAT_VERB, UNKNOWN, TooComplex

_PART = re.compile(rf"[^\s{HOLE}]++")


def mask_literals(text: str, value: str, *, is_template: bool) -> str:
    """`value` is the expression's, already masked, or empty. A template comes without quotes."""
    try:
        reader = SketchReader(text, is_template=is_template)
        hidden = set(_in_a_secrets_place(reader))
    except TooComplex:
        return MASK
    if MASK in value:
        hidden.update(list(_absent_from(value, reader, hidden)))
    runs = itertools.groupby(range(len(text)), hidden.__contains__)
    return "".join(
        MASK if is_hidden else "".join(text[at] for at in run) for is_hidden, run in runs
    )


def _in_a_secrets_place(reader: SketchReader) -> Iterator[int]:
    for sketch in reader.built:
        for start, end in secret_spans(reader.spelled(sketch)):
            offsets = sketch.offsets[start:end]
            yield from (at for at in offsets if at != UNKNOWN and reader.text[at] != "\n")


def _absent_from(value: str, reader: SketchReader, hidden: set[int]) -> Iterator[int]:
    """Where a local holds the rest of the URL, a secret shows only by being gone from the value."""
    for offsets in reader.literals:
        shown = "".join(HOLE if at in hidden else reader.text[at] for at in offsets)
        for part in _PART.finditer(FORMAT_VERB.sub(lambda verb: HOLE * len(verb[0]), shown)):
            if part[0] not in value:
                host = "".join(part[0].rpartition("@")[1:])
                kept = len(host) if host.startswith("@") and MASK + host in value else 0
                yield from offsets[part.start() : part.end() - kept]
