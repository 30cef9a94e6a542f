"""Which of an instance's arguments change, and what each change does to it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from scanner.analysis.changes.values.resource_schema import Effect, Replaces, ResourceSchema
from scanner.analysis.changes.values.sameness import Sameness
from scanner.analysis.changes.values.verdicts import ValueVerdict
from scanner.facts.evaluated import KEYS, ArgumentPath, Datum, Evaluated, Hidden, plain
from scanner.terraform.replacements import Argument

# Pairing the items of two sets compares each with each.
_MOST_PAIRS = 250_000

_Block = Mapping[str, Datum]
_Numbered = list[tuple[int, _Block]]


class Difference(NamedTuple):
    path: ArgumentPath
    before: Datum
    after: Datum
    verdict: ValueVerdict
    effect: Effect

    @property
    def forces(self) -> bool | None:
        """Whether it replaces the object, or None if that can't be told."""
        if self.effect == "update":
            return False
        return True if self.effect == "replace" and self.verdict is ValueVerdict.CHANGED else None


def differences(
    old: Evaluated, new: Evaluated, sameness: Sameness, replaces: Replaces
) -> list[Difference]:
    return _ArgumentComparison(old, new, sameness, ResourceSchema(new, replaces)).of_instance()


class _ArgumentComparison:
    def __init__(
        self, old: Evaluated, new: Evaluated, sameness: Sameness, schema: ResourceSchema
    ) -> None:
        self._old, self._new, self._sameness, self._schema = old, new, sameness, schema

    def of_instance(self) -> list[Difference]:
        old, new = self._old, self._new
        found = list(self._of_block((), old.arguments, new.arguments))
        changed = {each.path[0] for each in found if each.verdict is ValueVerdict.CHANGED}
        for name in sorted(old.arguments.keys() & new.arguments.keys() - changed):
            values = old.arguments[name], new.arguments[name]
            is_partly_ignored = any(each[:1] in ((), (name,)) for each in new.ignored)
            if old.has_other_type(new, name) and not is_partly_ignored:
                effect = self._schema.entry((name,)).effect
                found.append(Difference((name,), *values, ValueVerdict.CHANGED, effect))
            elif new.kind == "managed":
                found += self._of_marks((name,), *values)
        return found

    def _of_marks(self, path: ArgumentPath, old: Datum, new: Datum) -> Iterator[Difference]:
        """Terraform updates an object when a value only becomes sensitive, or stops being so."""
        if self._is_ignored(path):
            return
        if _is_marked(old) != _is_marked(new):
            yield Difference(path, old, new, ValueVerdict.CHANGED, "update")
        elif isinstance(old, Hidden) or isinstance(new, Hidden):
            if any(self._of_marks(path, plain(old), plain(new))):
                yield Difference(path, old, new, ValueVerdict.CHANGED, "update")
        else:
            for key, before, after in _parts(old, new) or ():
                yield from self._of_marks((*path, key), before, after)

    def _is_ignored(self, path: ArgumentPath) -> bool:
        """`ignore_changes` holds for arguments, and not for `count` or `provider`."""
        is_argument = not str(path[0]).startswith("(")
        return is_argument and any(each == path[: len(each)] for each in self._new.ignored)

    def _of_block(self, path: ArgumentPath, old: _Block, new: _Block) -> Iterator[Difference]:
        for name in sorted({*old, *new}):
            yield from self._of_argument((*path, name), old.get(name), new.get(name))

    def _of_argument(self, path: ArgumentPath, old: Datum, new: Datum) -> Iterator[Difference]:
        if self._is_ignored(path) or not self._verdict(path, old, new):
            return
        if isinstance(old, Hidden) or isinstance(new, Hidden):
            yield from _worst_for_whole_secret(
                path, old, new, self._of_argument(path, plain(old), plain(new))
            )
            return
        entry = self._schema.entry(path)
        if self._schema.is_as_unset(entry, old, new):
            return
        found = self._of_set_argument(path, old, new, entry)
        if self._schema.may_hold_already(path, entry, old):
            found = (
                each._replace(verdict=ValueVerdict.MAYBE) if each.forces else each for each in found
            )
        yield from found

    def _of_set_argument(
        self, path: ArgumentPath, old: Datum, new: Datum, entry: Argument
    ) -> Iterator[Difference]:
        before, after = _as_blocks(old), _as_blocks(new)
        if not entry.is_block:
            if not (entry.is_set and self._are_same_set(path, old, new)):
                yield from self._of_value(path, old, new, entry)
        elif before is not None and after is not None:
            yield from self._of_blocks(path, before, after, entry)
        else:  # There is no telling which arguments change inside blocks that are unknown.
            effect: Effect = "replace" if entry.effect == "replace" else "unknown"
            yield Difference(path, old, new, ValueVerdict.MAYBE, effect)

    def _of_blocks(
        self, path: ArgumentPath, old: list[_Block], new: list[_Block], entry: Argument
    ) -> Iterator[Difference]:
        before, after = list(enumerate(old)), list(enumerate(new))
        if entry.is_set and len(old) * len(new) <= _MOST_PAIRS:
            before, after = self._without_shared(path, before, after)
        for gone, come in zip_longest(before, after):
            place = (*path, (come or gone)[0])
            inner = list(self._of_block(place, gone[1] if gone else {}, come[1] if come else {}))
            if gone and come:
                yield from inner
            elif not self._is_ignored(place):
                effect = "replace" if any(each.forces for each in inner) else entry.effect
                values = dict(gone[1]) if gone else None, dict(come[1]) if come else None
                yield Difference(place, *values, ValueVerdict.CHANGED, effect)

    def _without_shared(
        self, path: ArgumentPath, old: _Numbered, new: _Numbered
    ) -> tuple[_Numbered, _Numbered]:
        """Drop the nested blocks that both sides have, for a set, whose order means nothing."""
        gone, come = [], dict(new)
        for at, was in old:
            same = (n for n, now in come.items() if not any(self._of_block((*path, n), was, now)))
            if (match := next(same, None)) is None:
                gone.append((at, was))
            else:
                del come[match]
        return gone, list(come.items())

    def _of_value(
        self, path: ArgumentPath, old: Datum, new: Datum, entry: Argument
    ) -> Iterator[Difference]:
        """Go down to the keys and items that differ."""
        if self._is_ignored(path) or not (verdict := self._verdict(path, old, new)):
            return
        if isinstance(old, Hidden) or isinstance(new, Hidden):
            yield from _worst_for_whole_secret(
                path, old, new, self._of_value(path, plain(old), plain(new), entry)
            )
            return
        if self._schema.is_provided and None in (old, new) and isinstance(old or new, dict):
            old, new = old or {}, new or {}
        parts = _parts(old, new)
        if parts is None:
            yield Difference(path, old, new, verdict, self._schema.effect(path, entry))
        for key, before, after in parts or ():
            yield from self._of_value((*path, key), before, after, entry)
        for key in () if self._schema.is_provided else _null_keys_of_one(old, new):
            if not self._is_ignored((*path, key)):
                yield Difference((*path, key), None, None, ValueVerdict.CHANGED, entry.effect)

    def _verdict(self, path: ArgumentPath, old: Datum, new: Datum) -> ValueVerdict:
        verdict = self._sameness.of(old, new)
        if verdict is ValueVerdict.CHANGED and self._schema.is_provided:
            return self._schema.as_provider_reads(path, plain(old), plain(new))
        return verdict

    def _are_same_set(self, path: ArgumentPath, old: Datum, new: Datum) -> bool:
        if not (isinstance(old, list) and isinstance(new, list)):
            return False
        if all(isinstance(item, str) for item in (*old, *new)):
            return set(map(str, old)) == set(map(str, new))
        return len(old) * len(new) <= _MOST_PAIRS and (
            all(any(not self._verdict(path, was, now) for now in new) for was in old)
            and all(any(not self._verdict(path, was, now) for was in old) for now in new)
        )


def without_key_changes(found: Sequence[Difference]) -> list[Difference]:
    """Leave out changes of `count` and `for_each`, which don't affect the instances that stay."""
    return [each for each in found if each.path[0] != KEYS]


def _worst_for_whole_secret(
    path: ArgumentPath, old: Datum, new: Datum, inside: Iterator[Difference]
) -> Iterator[Difference]:
    """Report a secret as one difference, the worst inside it, since its keys are secret too."""
    rank = {True: 2, None: 1, False: 0}
    if worst := max(inside, key=lambda each: (rank[each.forces], each.verdict), default=None):
        yield worst._replace(path=path, before=old, after=new)


def _as_blocks(value: Datum) -> list[_Block] | None:
    """JSON may write one block as an object. Give None if they are unknown."""
    if value is None or isinstance(value, dict):
        return [] if value is None else [value]
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [item for item in value if isinstance(item, dict)]
    return None


def _parts(old: Datum, new: Datum) -> list[tuple[str | int, Datum, Datum]] | None:
    if isinstance(old, dict) and isinstance(new, dict):
        return [(key, old.get(key), new.get(key)) for key in sorted({*old, *new})]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [(at, *pair) for at, pair in enumerate(zip(old, new, strict=True))]
    return None


def _null_keys_of_one(old: Datum, new: Datum) -> list[str]:
    """Without a schema, `{ a = null }` is not `{}`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return []
    return sorted(key for key in old.keys() ^ new.keys() if old.get(key) is new.get(key) is None)


def _is_marked(value: Datum) -> bool:
    return isinstance(value, Hidden) and value.is_marked
