"""Decide whether our verdict agrees with Terraform's, says less, or contradicts it."""

from enum import IntEnum
from typing import NamedTuple


class Standing(IntEnum):
    AGREES = 0
    HELD_BACK = 1
    CONTRADICTS = 2


class Outcome(NamedTuple):
    standing: Standing
    reason: str = ""


_AGREES = Outcome(Standing.AGREES)


def compare(theirs, ours):
    if ours.crashed:
        return Outcome(Standing.CONTRADICTS, "we crash")
    if theirs.crashed:
        return _AGREES
    if ours.value is None:
        return _AGREES if theirs.value is None else Outcome(Standing.CONTRADICTS, "we fail")
    if theirs.value is not None:
        return max(_differences(theirs.value, ours.value, False, False), default=_AGREES)
    if any(part.unknown for part in ours.value.walk()):
        return Outcome(Standing.HELD_BACK, "unknown where Terraform fails")
    return Outcome(Standing.CONTRADICTS, "known where Terraform fails")


def _differences(theirs, ours, they_hide, we_hide):
    they_hide |= theirs.sensitive
    we_hide |= ours.sensitive
    if ours.ephemeral:  # Terraform's verdict has a null here, if it is ephemeral there too.
        if not theirs.unknown and (theirs.scalar is not None or theirs.items is not None):
            yield Outcome(Standing.HELD_BACK, "hidden where Terraform shows")
        return
    if ours.unknown:
        if not _allows(ours.type, theirs.type):
            yield Outcome(Standing.CONTRADICTS, "the type of an unknown differs")
        if not theirs.unknown:
            yield Outcome(Standing.HELD_BACK, "unknown where Terraform knows")
        return
    if they_hide and not we_hide:
        yield Outcome(Standing.CONTRADICTS, "we show what is sensitive")
    if we_hide and not they_hide:
        yield Outcome(Standing.HELD_BACK, "hidden where Terraform shows")
    if theirs.unknown:
        yield Outcome(Standing.CONTRADICTS, "known where Terraform is not")
    elif theirs.items is None or ours.items is None:
        if (theirs.type, theirs.scalar, theirs.items) != (ours.type, ours.scalar, ours.items):
            yield Outcome(Standing.CONTRADICTS, "the value differs")
    elif not _same_kind(theirs, ours):
        yield Outcome(Standing.CONTRADICTS, "the type differs")
    elif ours.type[0] == "set" and any(part.unknown for part in ours.walk()):
        yield from _partly_known_set(theirs, ours)
    elif (theirs.keys, len(theirs.items)) != (ours.keys, len(ours.items)):
        yield Outcome(Standing.CONTRADICTS, "the value differs")
    else:
        for their_item, our_item in zip(theirs.items, ours.items, strict=True):
            yield from _differences(their_item, our_item, they_hide, we_hide)


def _same_kind(theirs, ours):
    if ours.type[0] in ("tuple", "object"):  # Their members are compared one by one.
        return theirs.type[0] == ours.type[0]
    if any(part.unknown for part in ours.walk()):
        return _allows(ours.type, theirs.type)
    return theirs.type == ours.type


def _partly_known_set(theirs, ours):
    """Its order and its length are open, so each of our members need only be one of theirs."""
    for our_item in ours.items:
        outcomes = (
            max(_differences(their_item, our_item, False, False), default=_AGREES)
            for their_item in theirs.items
        )
        yield min(outcomes, default=Outcome(Standing.CONTRADICTS, "the value differs"))


def _allows(ours, theirs):
    """Whether the types are the same wherever ours is not `any`."""
    match ours, theirs:
        case ["tuple", mine], ["tuple", others]:
            return len(mine) == len(others) and all(map(_allows, mine, others))
        case ["object", mine], ["object", others]:
            return mine.keys() == others.keys() and all(_allows(mine[k], others[k]) for k in mine)
        case [kind, mine], [other_kind, other]:
            return kind == other_kind and _allows(mine, other)
    return ours in ("dynamic", theirs)
