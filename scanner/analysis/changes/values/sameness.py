"""Whether a value is the same after a change, even if it is unknown on both sides."""

from collections.abc import Iterable

from scanner.analysis.changes.values.known_after_apply import Freshness
from scanner.analysis.changes.values.partial_strings import compare_texts, is_template
from scanner.analysis.changes.values.random_ids import RandomIds
from scanner.analysis.changes.values.verdicts import PlannedAction, ValueVerdict
from scanner.facts.evaluated import (
    ONE_TO_ONE,
    Datum,
    Derived,
    Evaluated,
    ProviderAttribute,
    copied_input,
    plain,
)

_IDENTIFIERS = (".id", ".arn", ".self_link")
_GIVING_TEXT = ("template", "jsonencode", "yamlencode", "base64encode", "upper", "lower", "join")


class Sameness:
    """Compares values. Two unknowns are the same if the same steps made them from one source.

    Before asking about an instance, put every instance that it refers to in `actions`.
    """

    def __init__(self, old: Iterable[Evaluated], new: Iterable[Evaluated]) -> None:
        self._old = {each.text: each for each in old}
        self._new = {each.text: each for each in new}
        self.predecessors: dict[str, str] = {}
        """The old address of each instance that the new code keeps."""
        self.actions: dict[str, PlannedAction] = {}
        self.deferred: set[str] = set()
        """The data sources that are read only during apply."""
        self.forget()

    def forget(self) -> None:
        """Drop cached answers, after a change to `predecessors`, `actions` or `deferred`."""
        self._verdicts: dict[
            tuple[ProviderAttribute | Derived, ProviderAttribute | Derived], ValueVerdict
        ] = {}
        self._freshness = Freshness(self._new, self.actions, self.deferred)
        self._random_ids = RandomIds(self._old, self._new, self.predecessors)

    def of(self, old: Datum, new: Datum) -> ValueVerdict:
        old, new = plain(old), plain(new)
        if isinstance(old, ProviderAttribute | Derived) and isinstance(
            new, ProviderAttribute | Derived
        ):
            if (old, new) not in self._verdicts:
                self._verdicts[old, new] = self._of_unknowns(old, new)
            return self._verdicts[old, new]
        if isinstance(old, ProviderAttribute | Derived) or isinstance(
            new, ProviderAttribute | Derived
        ):
            return self._of_unknowns(old, new)
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
            return max((self.of(old[key], new[key]) for key in old), default=ValueVerdict.SAME)
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            return max(map(self.of, old, new), default=ValueVerdict.SAME)
        is_same = old == new and isinstance(old, bool) == isinstance(new, bool)
        return ValueVerdict.SAME if is_same else ValueVerdict.CHANGED

    def _of_unknowns(self, old: Datum, new: Datum) -> ValueVerdict:
        """At least one of the two is unknown."""
        verdict = self._freshness.of(new)
        if verdict is not ValueVerdict.CHANGED:
            verdict = max(verdict, self._of_origins(old, new))
        if verdict is ValueVerdict.MAYBE and self._random_ids.tell_apart(old, new):
            return ValueVerdict.CHANGED
        return verdict

    def _of_origins(self, old: Datum, new: Datum) -> ValueVerdict:
        if isinstance(new, ProviderAttribute) and copied_input(new, self._new) is not None:
            return self._of_output(old, self._new[new.owner])
        if (
            isinstance(new, ProviderAttribute)
            and (verdict := self._of_attribute(old, new)) is not None
        ):
            return verdict
        if (copied := copied_input(old, self._old)) is not None:
            return self.of(copied, new)
        if _are_of_other_kinds(old, new) or _are_of_other_kinds(new, old):
            return ValueVerdict.CHANGED
        if is_template(old) or is_template(new):
            return compare_texts(old, new, self.of)
        if not (isinstance(old, Derived) and isinstance(new, Derived)):
            return ValueVerdict.MAYBE
        if (old.step, len(old.inputs)) != (new.step, len(new.inputs)):
            return ValueVerdict.MAYBE
        verdict = max(map(self.of, old.inputs, new.inputs), default=ValueVerdict.SAME)
        return verdict if new.step in ONE_TO_ONE else min(verdict, ValueVerdict.MAYBE)

    def _of_output(self, old: Datum, owner: Evaluated) -> ValueVerdict:
        """The `output` of a `terraform_data` is its `input`, but is unknown when that changes."""
        given, renewal = owner.arguments["input"], ValueVerdict.SAME
        if was := self._old.get(self.predecessors.get(owner.text, "")):
            is_retyped = was.has_other_type(owner, "input")
            renewal = (
                ValueVerdict.CHANGED if is_retyped else self.of(was.arguments.get("input"), given)
            )
        return max(renewal, self.of(old, given))

    def _of_attribute(self, old: Datum, new: ProviderAttribute) -> ValueVerdict | None:
        """Give None if knowing the instances is of no help."""
        now = (self._old if new.is_old else self._new).get(new.owner)
        predecessor = new.owner if new.is_old else self.predecessors.get(new.owner, "")
        if not isinstance(old, ProviderAttribute):
            # An attribute that only the old code set keeps its value, unless its object changes.
            was = self._old.get(predecessor)
            before = was.arguments.get(new.path.removeprefix(".")) if was else None
            is_kept = before is not None and self.actions.get(new.owner) is PlannedAction.UNCHANGED
            return ValueVerdict.SAME if is_kept and old == plain(before) else None
        was = self._old.get(old.owner)
        if was is None or now is None or (old.path, was.kind) != (new.path, now.kind):
            return None
        if predecessor == old.owner:
            return ValueVerdict.SAME
        if now.kind == "data":  # It finds the same, whatever it is called.
            is_same = was.type == now.type and not self.of(was.arguments, now.arguments)
            return ValueVerdict.SAME if is_same else None
        is_listed = now.kind == "managed" and not (now.why_undecided or was.why_undecided)
        return ValueVerdict.CHANGED if is_listed and new.path in _IDENTIFIERS else None


def _are_of_other_kinds(known: Datum, unknown: Datum) -> bool:
    """Whether the types alone prove a change: an id or a text is never null, a list or a map."""
    is_identifier = isinstance(unknown, ProviderAttribute) and unknown.path in _IDENTIFIERS
    is_text = is_identifier or (isinstance(unknown, Derived) and unknown.step in _GIVING_TEXT)
    if known is None:
        return is_text or isinstance(unknown, ProviderAttribute)
    return is_text and isinstance(known, list | dict)
