"""Whether a value is the same after a change, even if it is unknown on both sides."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, IntEnum, auto

from scanner.facts.evaluated import Attribute, Datum, Derived, Evaluated, Hidden

BUILT_IN_TYPE = "terraform_data"

# Steps that give another result whenever one input is another.
_ONE_TO_ONE = ("template", "jsonencode", "yamlencode", "base64encode", "with")
_IDENTIFIERS = (".id", ".arn", ".self_link")


class Verdict(IntEnum):
    SAME = 0
    MAYBE = 1
    CHANGED = 2


class Lot(Enum):
    """What happens to an instance of the new code."""

    UNCHANGED = auto()
    MAY_UPDATE = auto()
    UPDATED = auto()
    MAY_REPLACE = auto()
    REPLACED = auto()
    CREATED = auto()


def plain(value: Datum) -> Datum:
    return value.value if isinstance(value, Hidden) else value


class Sameness:
    """Two unknowns are the same if they come from the same place by the same steps.

    Ask about an instance only once `lots` has all those that it refers to.
    """

    def __init__(self, old: Iterable[Evaluated], new: Iterable[Evaluated]) -> None:
        self._old = {each.text: each for each in old}
        self._new = {each.text: each for each in new}
        self.predecessors: dict[str, str] = {}
        """The old address of each instance that the new code keeps."""
        self.lots: dict[str, Lot] = {}
        self._verdicts: dict[tuple[int, int], Verdict] = {}
        self._freshness: dict[int, Verdict] = {}

    def forget(self) -> None:
        """Call this after changing a lot or a predecessor that has been asked about."""
        self._verdicts.clear()
        self._freshness.clear()

    def of(self, old: Datum, new: Datum) -> Verdict:
        old, new = plain(old), plain(new)
        if isinstance(old, Attribute | Derived) or isinstance(new, Attribute | Derived):
            key = id(old), id(new)
            if not (isinstance(old, Attribute | Derived) and isinstance(new, Attribute | Derived)):
                return self._of_unknowns(old, new)
            if key not in self._verdicts:
                self._verdicts[key] = self._of_unknowns(old, new)
            return self._verdicts[key]
        if isinstance(old, dict) and isinstance(new, dict):
            is_alike = old.keys() == new.keys()
            return self._of_all(old, new) if is_alike else Verdict.CHANGED
        if isinstance(old, list) and isinstance(new, list):
            is_alike = len(old) == len(new)
            return (
                max(map(self.of, old, new), default=Verdict.SAME) if is_alike else Verdict.CHANGED
            )
        is_same = old == new and isinstance(old, bool) == isinstance(new, bool)
        return Verdict.SAME if is_same else Verdict.CHANGED

    def _of_all(self, old: Mapping[str, Datum], new: Mapping[str, Datum]) -> Verdict:
        return max(
            (self.of(old.get(key), new.get(key)) for key in {*old, *new}), default=Verdict.SAME
        )

    def _of_unknowns(self, old: Datum, new: Datum) -> Verdict:
        if (freshness := self._freshness_of(new)) is Verdict.CHANGED:
            return freshness
        if (copied := _copied_input(old, self._old)) is not None:
            return max(freshness, self.of(copied, new))
        if (copied := _copied_input(new, self._new)) is not None:
            return max(freshness, self.of(old, copied))
        if isinstance(new, Attribute):
            return max(freshness, self._of_attribute(old, new))
        if isinstance(old, Derived) and isinstance(new, Derived) and _have_one_step(old, new):
            differing = list(filter(None, map(self.of, old.inputs, new.inputs)))
            is_sure = differing == [Verdict.CHANGED] and new.step in _ONE_TO_ONE
            return Verdict.CHANGED if is_sure else Verdict.MAYBE if differing else Verdict.SAME
        is_unset = old is None or new is None
        return Verdict.CHANGED if is_unset and _is_never_null(old or new) else Verdict.MAYBE

    def _of_attribute(self, old: Datum, new: Attribute) -> Verdict:
        now = self._new.get(new.owner)
        if old is None:
            return Verdict.CHANGED
        if not isinstance(old, Attribute):
            return self._of_taken_out(old, new)
        was = self._old.get(old.owner)
        if was is None or now is None or (old.path, was.kind) != (new.path, now.kind):
            return Verdict.MAYBE
        if now.kind == "data":  # It finds the same, whatever it is called.
            is_same = was.type == now.type and not self._of_all(was.arguments, now.arguments)
            return Verdict.SAME if is_same else Verdict.MAYBE
        if self.predecessors.get(new.owner) == old.owner:
            return Verdict.SAME
        is_other = now.kind == "managed" and not now.why_undecided and new.path in _IDENTIFIERS
        return Verdict.CHANGED if is_other else Verdict.MAYBE

    def _of_taken_out(self, old: Datum, new: Attribute) -> Verdict:
        """An attribute that the old code set keeps its value, unless its object is changed."""
        was = self._old.get(self.predecessors.get(new.owner, ""))
        before = was.arguments.get(new.path.removeprefix(".")) if was else None
        is_kept = self.lots.get(new.owner) is Lot.UNCHANGED and before is not None
        return self.of(old, before) if is_kept else Verdict.MAYBE

    def _freshness_of(self, value: Datum) -> Verdict:
        """Whether a plan would know a value only after apply, because of a new object in it."""
        if isinstance(value, str | int | None):
            return Verdict.SAME
        if id(value) not in self._freshness:
            found = max(map(self._freshness_of, self._parts(value)), default=Verdict.SAME)
            if isinstance(value, Attribute):
                found = max(found, self._own_freshness(value))
            elif isinstance(value, Derived) and value.step.startswith(("?", "code ")):
                found = min(found, Verdict.MAYBE)  # That part may not be the one that is taken.
            self._freshness[id(value)] = found
        return self._freshness[id(value)]

    def _parts(self, value: Datum) -> Iterator[Datum]:
        if isinstance(value, Attribute):
            owner = self._new.get(value.owner)
            yield from owner.arguments.values() if owner and owner.kind == "data" else ()
        elif isinstance(value, Derived):
            yield from value.inputs
        elif isinstance(value, Hidden):
            yield value.value
        elif isinstance(value, list | dict):
            yield from value.values() if isinstance(value, dict) else value

    def _own_freshness(self, value: Attribute) -> Verdict:
        lot = self.lots.get(value.owner, Lot.UNCHANGED)
        follows_input = _copied_input(value, self._new) is not None
        if lot in (Lot.CREATED, Lot.REPLACED) or (follows_input and lot is Lot.UPDATED):
            is_sure = not self._new[value.owner].why_undecided
            return Verdict.CHANGED if is_sure else Verdict.MAYBE
        is_open = lot is Lot.MAY_REPLACE or (follows_input and lot is Lot.MAY_UPDATE)
        return Verdict.MAYBE if is_open else Verdict.SAME


def _copied_input(value: Datum, instances: Mapping[str, Evaluated]) -> Datum:
    """Once it is applied, the `output` of a `terraform_data` is its `input`."""
    if not (isinstance(value, Attribute) and value.path == ".output"):
        return None
    owner = instances.get(value.owner)
    return owner.arguments.get("input") if owner and owner.type == BUILT_IN_TYPE else None


def _have_one_step(old: Derived, new: Derived) -> bool:
    return old.step == new.step and len(old.inputs) == len(new.inputs)


def _is_never_null(value: Datum) -> bool:
    return isinstance(value, Attribute) or (
        isinstance(value, Derived) and value.step in _ONE_TO_ONE
    )
