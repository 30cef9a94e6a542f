"""Compare two strings that are known only in part, such as `"db-${aws_vpc.main.id}"`."""

from collections.abc import Callable, Iterator
from itertools import groupby

from scanner.analysis.changes.values.verdicts import ValueVerdict
from scanner.facts.evaluated import Datum, Derived, plain

Compare = Callable[[Datum, Datum], ValueVerdict]


def is_template(value: Datum) -> bool:
    return isinstance(value, Derived) and value.step == "template"


def compare_texts(old: Datum, new: Datum, compare: Compare) -> ValueVerdict:
    """Strip the prefix and the suffix that both strings share, and judge by what is left."""
    before, after = _pieces(old), _pieces(new)
    for end in (0, -1):
        while before and after and _take_shared(before, after, end, compare):
            pass
        if before and after and isinstance(before[end], str) and isinstance(after[end], str):
            return ValueVerdict.CHANGED
    if len(before) == len(after) == 1:
        return compare(before[0], after[0])
    if before and after:
        return ValueVerdict.MAYBE
    if any(isinstance(piece, str) for piece in before + after):
        return ValueVerdict.CHANGED
    return ValueVerdict.MAYBE if before or after else ValueVerdict.SAME


def _pieces(value: Datum) -> list[Datum]:
    """Give the unknowns, and the text between them."""
    pieces: list[Datum] = []
    for is_text, group in groupby(_flattened(value), lambda piece: isinstance(piece, str)):
        run = list(group)
        pieces += ["".join(map(str, run))] if is_text else run
    return pieces


def _flattened(value: Datum) -> Iterator[Datum]:
    value = plain(value)
    if isinstance(value, Derived) and is_template(value):
        yield from value.inputs
    elif value != "":
        yield value


def _take_shared(before: list[Datum], after: list[Datum], end: int, compare: Compare) -> bool:
    """Shorten both at one end, if they agree there."""
    ours, theirs = before[end], after[end]
    if not (isinstance(ours, str) and isinstance(theirs, str)):
        if isinstance(ours, str) or isinstance(theirs, str) or compare(ours, theirs):
            return False
        del before[end], after[end]
        return True
    shorter = min(ours, theirs, key=len)
    take_off = str.removeprefix if end == 0 else str.removesuffix
    rests = take_off(ours, shorter), take_off(theirs, shorter)
    if rests[0] == ours or rests[1] == theirs:
        return False
    for pieces, rest in zip((before, after), rests, strict=True):
        pieces[end] = rest
        if not rest:
            del pieces[end]
    return True
