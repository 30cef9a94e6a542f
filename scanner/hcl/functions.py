"""The pure functions and operators. A use that isn't modelled exactly is unresolved."""

import operator
import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from scanner.hcl.values import (
    HIDDEN,
    Invalid,
    Result,
    Unresolved,
    as_bool,
    as_integer,
    as_list,
    as_object,
    as_string,
    as_visible,
    check_size,
    equal,
    joined,
    known,
)


class Function(NamedTuple):
    run: Callable[..., Result]
    least: int
    most: float
    """How many arguments it takes."""


def _on_text(run: Callable[..., Result], count: int = 1) -> Function:
    return Function(lambda *texts: run(*map(as_visible, texts)), count, count)


def _on_ascii(run: Callable[[str], Result]) -> Function:
    """Go and Python differ over the case, spaces and length of other text."""

    def checked(text: str) -> Result:
        if not text.isascii():
            raise Unresolved
        return run(text)

    return _on_text(checked)


def _format(template: Result, *values: Result) -> str:
    pieces = re.split("(%.?)", as_string(template))
    waiting = list(reversed(values))
    for at in range(1, len(pieces), 2):
        verb = pieces[at]
        if verb == "%%":
            pieces[at] = "%"
        elif verb in ("%s", "%v", "%d") and waiting:
            pieces[at] = as_string(as_integer(waiting.pop()) if verb == "%d" else waiting.pop())
        else:
            raise Unresolved
    if waiting:
        raise Unresolved
    return joined("", pieces)


def _join(separator: Result, *lists: Result) -> str:
    return joined(
        as_string(separator), [as_string(item.get()) for item in as_list(_concat(*lists))]
    )


def _split(separator: str, text: str) -> Result:
    if not separator:
        raise Unresolved
    return [known(piece) for piece in text.split(separator)]


def _without_prefix(text: Result, prefix: Result) -> str:
    whole, start = as_string(text), as_string(prefix)
    if (HIDDEN in whole) != (HIDDEN in start):
        raise Unresolved
    return whole.removeprefix(start)


def _replace(text: Result, old: Result, new: Result) -> str:
    whole, search = as_string(text), as_string(old)
    is_pattern = len(search) > 1 and search[0] == search[-1] == "/" and HIDDEN not in search
    if is_pattern or not search or (HIDDEN in whole) != (HIDDEN in search):
        raise Unresolved
    return joined(as_string(new), whole.split(search))


def _basename(path: Result) -> str:
    text = as_string(path)
    return as_visible(posixpath.basename(text.rstrip("/")) or text[:1] or ".")


def _dirname(path: Result) -> str:
    text = as_string(path)
    parent = posixpath.normpath(posixpath.dirname(text))
    if text.startswith("//") or (HIDDEN in text and HIDDEN not in parent):
        raise Unresolved
    return parent


def _concat(*lists: Result) -> Result:
    check_size(sum(len(as_list(items)) for items in lists))
    return [item for items in lists for item in as_list(items)]


def _merge(*objects: Result) -> Result:
    given = [as_object(items) for items in objects if items is not None]
    check_size(sum(map(len, given)))
    return {key: item for items in given for key, item in items.items()}


def _lookup(collection: Result, key: Result, *default: Result) -> Result:
    if item := as_object(collection).get(as_visible(key)):
        return item.get()
    if not default:
        raise Invalid
    return default[0]


def _element(collection: Result, index: Result) -> Result:
    items = as_list(collection)
    if not items or as_integer(index) < 0:
        raise Unresolved
    return items[as_integer(index) % len(items)].get()


def _coalesce(*values: Result) -> Result:
    for value in values:
        if value is not None and value != "":
            return value
    raise Invalid


def _length(value: Result) -> Result:
    return len(value) if isinstance(value, list | dict) else _on_ascii(len).run(value)


_ANY = float("inf")

FUNCTIONS = {
    "basename": Function(_basename, 1, 1),
    "chomp": _on_text(lambda text: text.rstrip("\r\n")),
    "coalesce": Function(_coalesce, 1, _ANY),
    "concat": Function(_concat, 1, _ANY),
    "contains": Function(
        lambda items, value: any(equal(item.get(), value) for item in as_list(items)), 2, 2
    ),
    "dirname": Function(_dirname, 1, 1),
    "element": Function(_element, 2, 2),
    "endswith": _on_text(str.endswith, 2),
    "format": Function(_format, 1, _ANY),
    "join": Function(_join, 2, _ANY),
    "length": Function(_length, 1, 1),
    "lookup": Function(_lookup, 2, 3),
    "lower": _on_ascii(str.lower),
    "merge": Function(_merge, 0, _ANY),
    "replace": Function(_replace, 3, 3),
    "reverse": Function(lambda items: as_list(items)[::-1], 1, 1),
    "split": _on_text(_split, 2),
    "startswith": _on_text(str.startswith, 2),
    "tostring": Function(as_string, 1, 1),
    "trim": _on_text(str.strip, 2),
    "trimprefix": Function(_without_prefix, 2, 2),
    "trimspace": _on_ascii(lambda text: text.strip(" \t\n\v\f\r")),
    "trimsuffix": _on_text(str.removesuffix, 2),
    "upper": _on_ascii(str.upper),
}


def _on_integers(run: Callable[[int, int], Result]) -> Callable[..., Result]:
    return lambda left, right: run(as_integer(left), as_integer(right))


OPERATORS: dict[tuple[str, int], Callable[..., Result]] = {
    ("!", 1): lambda value: not as_bool(value),
    ("-", 1): lambda value: -as_integer(value),
    ("==", 2): equal,
    ("!=", 2): lambda left, right: not equal(left, right),
    ("&&", 2): lambda left, right: as_bool(left) & as_bool(right),
    ("||", 2): lambda left, right: as_bool(left) | as_bool(right),
    ("+", 2): _on_integers(operator.add),
    ("-", 2): _on_integers(operator.sub),
    ("*", 2): _on_integers(operator.mul),
    ("<", 2): _on_integers(operator.lt),
    ("<=", 2): _on_integers(operator.le),
    (">", 2): _on_integers(operator.gt),
    (">=", 2): _on_integers(operator.ge),
}
"""By symbol and number of operands."""
