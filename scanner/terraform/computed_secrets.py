"""Mask the literals that an expression would put in a secret's place, wherever it writes them."""

import itertools
import re
from collections.abc import Iterator

from scanner.secrets.urls import HOLE, MASK, secret_spans
from scanner.terraform.sketch_reader import SketchReader
from scanner.terraform.sketches import FORMAT_VERB, UNKNOWN, Sketch, TooComplex

# Hides what only may be a secret. `MASK` says that there was one, and raises a finding.
_OMITTED = "(omitted)"
_LIKE_A_PASSWORD = re.compile(r"(?=\D*+\d)[^/.]{6,}+")
_PART = re.compile(rf"[^\s{HOLE}]++")


def mask_literals(text: str, value: str, *, is_template: bool) -> str:
    """`value` is the expression's, already masked, or empty. A template comes without quotes."""
    try:
        reader = SketchReader(text, is_template=is_template)
        hidden = {at for place in _secret_places(reader, reader.built) for at in place}
        guesses = list(_secret_places(reader, reader.guessed))
    except TooComplex:
        return _OMITTED
    if MASK in value:
        hidden.update(list(_absent_from(value, reader, hidden)))
    marks = {at: _OMITTED for place in guesses if _is_like_a_password(text, place) for at in place}
    marks |= dict.fromkeys(hidden, MASK)
    runs = itertools.groupby(range(len(text)), marks.get)
    return "".join(mark or "".join(text[at] for at in run) for mark, run in runs)


def _secret_places(reader: SketchReader, sketches: list[Sketch]) -> Iterator[list[int]]:
    for sketch in sketches:
        offsets = [UNKNOWN if at in reader.placeholders else at for at in sketch.offsets]
        for start, end in secret_spans(reader.spelled(Sketch(offsets))):
            yield [at for at in offsets[start:end] if at != UNKNOWN and reader.text[at] != "\n"]


def _is_like_a_password(text: str, place: list[int]) -> bool:
    is_one_run = bool(place) and place[-1] - place[0] + 1 == len(place)
    return is_one_run and bool(_LIKE_A_PASSWORD.fullmatch(text[place[0] : place[-1] + 1]))


def _absent_from(value: str, reader: SketchReader, hidden: set[int]) -> Iterator[int]:
    """Where a local holds the rest of the URL, a secret shows only by being gone from the value."""
    for offsets in reader.literals:
        shown = "".join(HOLE if at in hidden else reader.text[at] for at in offsets)
        for part in _PART.finditer(FORMAT_VERB.sub(lambda verb: HOLE * len(verb[0]), shown)):
            if part[0] not in value:
                host = "".join(part[0].rpartition("@")[1:])
                kept = len(host) if host.startswith("@") and MASK + host in value else 0
                yield from offsets[part.start() : part.end() - kept]
