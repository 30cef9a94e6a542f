"""Which of an instance's arguments change, and what each change does to it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import Literal, NamedTuple

from scanner.analysis.changes.sameness import BUILT_IN_TYPE, Sameness, Verdict, plain
from scanner.facts.evaluated import ArgumentPath, Attribute, Datum, Derived, Evaluated, Hidden
from scanner.terraform.replacements import Argument, argument_of

Effect = Literal["replace", "update", "unknown"]

_NOT_IN_TABLE = Argument("unknown", False, False, False, None)
_BUILT_IN: dict[str, Effect] = {"input": "update", "triggers_replace": "replace"}
# Pairing the items of two sets compares each with each.
_MOST_PAIRS = 250_000


class Difference(NamedTuple):
    path: ArgumentPath
    before: Datum
    after: Datum
    verdict: Verdict
    effect: Effect

    @property
    def forces(self) -> bool | None:
        """Whether it replaces the object, or None if that can't be told."""
        if self.effect == "update":
            return False
        return True if self.effect == "replace" and self.verdict is Verdict.CHANGED else None


def differences(
    old: Evaluated, new: Evaluated, sameness: Sameness, replaces: Mapping[str, Sequence[str]]
) -> list[Difference]:
    """`replaces` is what the config adds to the replacement table."""
    return list(_Comparison(old, new, sameness, replaces.get(new.type, ())).of_instance())


class _Comparison:
    def __init__(
        self, old: Evaluated, new: Evaluated, sameness: Sameness, replaces: Sequence[str]
    ) -> None:
        self._old, self._new, self._sameness, self._replaces = old, new, sameness, replaces
        self._has_schema = new.kind == "managed" and new.type != BUILT_IN_TYPE

    def of_instance(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        found = list(self._of_block((), old.arguments, new.arguments))
        yield from found
        changed = {each.path[0] for each in found}
        for name in sorted((old.types.keys() & new.types.keys()) - changed):
            if old.types[name] != new.types[name] and not self._is_ignored((name,), in_part=True):
                values = old.arguments[name], new.arguments[name]
                yield Difference((name,), *values, Verdict.CHANGED, self._entry((name,)).effect)

    def _entry(self, path: ArgumentPath) -> Argument:
        names = tuple(step for step in path if isinstance(step, str))
        if self._new.type == BUILT_IN_TYPE:
            return _NOT_IN_TABLE._replace(effect=_BUILT_IN.get(names[0], "unknown"))
        entry = argument_of(self._new.type, names) or _NOT_IN_TABLE
        return entry._replace(effect="replace") if ".".join(names) in self._replaces else entry

    def _is_ignored(self, path: ArgumentPath, in_part: bool = False) -> bool:
        return any(
            each == path[: len(each)] or (in_part and each[: len(path)] == path)
            for each in self._new.ignored
            if path[0] != "(keys)"
        )

    def _of_block(
        self, path: ArgumentPath, old: Mapping[str, Datum], new: Mapping[str, Datum]
    ) -> Iterator[Difference]:
        for name in sorted({*old, *new}):
            yield from self._of_argument((*path, name), old.get(name), new.get(name))

    def _of_argument(self, path: ArgumentPath, old: Datum, new: Datum) -> Iterator[Difference]:
        if self._is_ignored(path):
            return
        if self._is_same(old, new):
            if _is_marked(old) != _is_marked(new) and plain(new) is not None:
                yield Difference(path, old, new, Verdict.CHANGED, "update")
            return
        entry = self._entry(path)
        if self._has_schema and (plain(old) is None or _is_absent(plain(new), entry)):
            if _is_absent(plain(new), entry) and entry.is_computed:
                return
            given = new if plain(old) is None else old
            if self._is_default(plain(given), entry):
                return
        before, after = _as_blocks(old), _as_blocks(new)
        if entry.is_block and before is not None and after is not None:
            yield from self._of_blocks(path, before, after, entry)
        elif not (entry.is_set and self._are_same_set(plain(old), plain(new))):
            yield from self._of_value(path, old, new, entry.effect, entry is _NOT_IN_TABLE)

    def _is_default(self, value: Datum, entry: Argument) -> bool:
        """Whether setting an argument to this is as good as leaving it out."""
        if entry.default is not None:
            return self._is_same(entry.default, value)
        return not value and not (entry.is_computed and value in (False, 0))

    def _of_blocks(
        self,
        path: ArgumentPath,
        old: list[Mapping[str, Datum]],
        new: list[Mapping[str, Datum]],
        entry: Argument,
    ) -> Iterator[Difference]:
        before, after = list(enumerate(old)), list(enumerate(new))
        if entry.is_set and len(old) * len(new) <= _MOST_PAIRS:
            for was in list(before):
                twins = (
                    now for now in after if not any(self._of_block((*path, now[0]), was[1], now[1]))
                )
                if (twin := next(twins, None)) is not None:
                    before.remove(was)
                    after.remove(twin)
        for gone, come in zip_longest(before, after):
            place = (*path, (come or gone)[0])
            inner = list(self._of_block(place, gone[1] if gone else {}, come[1] if come else {}))
            if gone and come:
                yield from inner
            elif not self._is_ignored(place):
                effect = "replace" if any(each.forces for each in inner) else entry.effect
                values = dict(gone[1]) if gone else None, dict(come[1]) if come else None
                yield Difference(place, *values, Verdict.CHANGED, effect)

    def _of_value(
        self, path: ArgumentPath, old: Datum, new: Datum, effect: Effect, may_be_block: bool
    ) -> Iterator[Difference]:
        """Go down to the keys and items that differ."""
        if self._is_ignored(path) or (verdict := self._verdict(old, new)) is Verdict.SAME:
            return
        parts = _parts(old, new, is_null_empty=self._has_schema)
        if parts is None:
            yield Difference(path, old, new, verdict, effect)
            return
        for key, before, after in parts:
            if may_be_block and self._replaces and isinstance(key, str):
                yield from self._of_argument((*path, key), before, after)
            elif (
                before is after is None
                and not self._has_schema
                and not self._is_ignored((*path, key))
            ):
                if isinstance(old, dict) and isinstance(new, dict) and (key in old) != (key in new):
                    yield Difference((*path, key), None, None, Verdict.CHANGED, effect)
            else:
                yield from self._of_value((*path, key), before, after, effect, may_be_block)

    def _is_same(self, old: Datum, new: Datum) -> bool:
        return self._verdict(old, new) is Verdict.SAME

    def _verdict(self, old: Datum, new: Datum) -> Verdict:
        verdict = self._sameness.of(old, new)
        if verdict and self._has_schema and _read_alike(plain(old), plain(new)):
            return Verdict.SAME
        return verdict

    def _are_same_set(self, old: Datum, new: Datum) -> bool:
        if not (isinstance(old, list) and isinstance(new, list)):
            return False
        return len(old) * len(new) <= _MOST_PAIRS and (
            all(any(self._is_same(was, now) for now in new) for was in old)
            and all(any(self._is_same(was, now) for was in old) for now in new)
        )


def _is_absent(value: Datum, entry: Argument) -> bool:
    return value is None or (entry.is_block and value == [])


def _as_blocks(value: Datum) -> list[Mapping[str, Datum]] | None:
    """JSON may write one block as an object. Those that are hidden or unknown are one value."""
    if value is None or isinstance(value, dict):
        return [] if value is None else [value]
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [item for item in value if isinstance(item, dict)]
    return None


def _parts(
    old: Datum, new: Datum, is_null_empty: bool
) -> list[tuple[str | int, Datum, Datum]] | None:
    if is_null_empty and None in (old, new) and isinstance(old or new, dict):
        old, new = old or {}, new or {}
    if isinstance(old, dict) and isinstance(new, dict):
        return [(key, old.get(key), new.get(key)) for key in sorted({*old, *new})]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [(at, *pair) for at, pair in enumerate(zip(old, new, strict=True))]
    return None


def _is_marked(value: Datum) -> object:
    """Give where a value is sensitive. Terraform updates an object when only that changes."""
    if isinstance(value, Hidden):
        return value.is_marked or _is_marked(value.value)
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: marks for key, item in items if (marks := _is_marked(item))} or False
    return False


def _read_alike(old: Datum, new: Datum) -> bool:
    """A provider converts `"80"` and `80` to one type, and reads JSON whatever its layout."""
    if isinstance(old, dict | list | Attribute | Derived | None):
        return False
    if isinstance(new, dict | list | Attribute | Derived | None):
        return False
    if isinstance(old, str) and isinstance(new, str):
        return _is_same_json(old, new)
    return _text(old) == _text(new)


def _text(value: Datum) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _is_same_json(old: str, new: str) -> bool:
    if not old.lstrip().startswith(("{", "[")):
        return False
    try:
        return json.dumps(json.loads(old), sort_keys=True) == json.dumps(
            json.loads(new), sort_keys=True
        )
    except (ValueError, RecursionError):
        return False
