"""Whether a plan would know a value only after apply, because it comes from a new object.

Such a value counts as changed, even if its code is the same.
"""

import re
from collections.abc import Container, Mapping

from scanner.analysis.changes.verdicts import Lot, Verdict
from scanner.facts.evaluated import (
    Attribute,
    Datum,
    Derived,
    Evaluated,
    copied_input,
    parts_of,
    plain,
)

# Steps whose result may rest on only a part of their inputs.
_CHOOSING = frozenset(
    (
        *("?", "&&", "||", "try", "can", "coalesce", "coalescelist", "contains", "code"),
        *("index", "lookup", "element", "one", "slice", "splat", "length", "keys", "merge"),
        *("for", "for_each", "count", "instances", "item", "key", "value", "defaults"),
    )
)
# Attributes that an update may renew, such as `latest_version` or `qualified_arn`.
_RENEWED = re.compile(r"version|revision|generation|qualified|etag|hash|sha\d|md5|modified|_all$")


class Freshness:
    """It remembers its answers. Make another once `lots` or `deferred` has changed."""

    def __init__(
        self, new: Mapping[str, Evaluated], lots: Mapping[str, Lot], deferred: Container[str]
    ) -> None:
        self._new, self._lots, self._deferred = new, lots, deferred
        self._known: dict[Attribute | Derived, Verdict] = {}

    def of(self, value: Datum) -> Verdict:
        if not isinstance(value, Attribute | Derived):
            return max(map(self.of, parts_of(value)), default=Verdict.SAME)
        if isinstance(value, Attribute) and value not in self._known:
            self._known[value] = self._of_attribute(value)
        elif isinstance(value, Derived) and value not in self._known:
            self._known[value] = self._of_step(value)
        return self._known[value]

    def _of_step(self, value: Derived) -> Verdict:
        found = max(map(self.of, value.inputs), default=Verdict.SAME)
        is_sure = value.step not in _CHOOSING or self._is_wholly_fresh(value)
        return found if is_sure else min(found, Verdict.MAYBE)

    def _is_wholly_fresh(self, value: Datum) -> bool:
        """Whether no part of it can be known. What a step chooses by or from is its first input."""
        value = plain(value)
        if isinstance(value, Attribute) or (
            isinstance(value, Derived) and value.step == "template"
        ):
            return self.of(value) is Verdict.CHANGED
        if not isinstance(value, Derived) or value.step in ("&&", "||", "with"):
            return False
        return any(map(self._is_wholly_fresh, value.inputs[:1]))

    def _of_attribute(self, value: Attribute) -> Verdict:
        owner = self._new.get(value.owner)
        if owner is None or value.is_old:
            return Verdict.SAME
        if owner.kind == "data":
            waits = Verdict.MAYBE if value.owner in self._deferred else Verdict.SAME
            return max(self.of(owner.arguments), waits)
        lot = self._lots.get(value.owner, Lot.UNCHANGED)
        if lot in (Lot.CREATED, Lot.REPLACED):
            return Verdict.MAYBE if owner.why_undecided else Verdict.CHANGED
        if lot is Lot.MAY_REPLACE:
            return Verdict.MAYBE
        if copied_input(value, self._new) is not None:
            return Verdict.SAME  # Comparing the inputs tells.
        is_renewed = lot is not Lot.UNCHANGED and _RENEWED.search(value.path)
        return Verdict.MAYBE if is_renewed else Verdict.SAME
