"""Whether a plan would know a value only after apply, because it comes from a new object.

Such a value counts as changed, even if its code is the same.
"""

import re
from collections.abc import Container, Mapping

from scanner.analysis.changes.values.verdicts import PlannedAction, ValueVerdict
from scanner.facts.evaluated import (
    Datum,
    Derived,
    Evaluated,
    ProviderAttribute,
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
    """It remembers its answers. Make another once `actions` or `deferred` has changed."""

    def __init__(
        self,
        new: Mapping[str, Evaluated],
        actions: Mapping[str, PlannedAction],
        deferred: Container[str],
    ) -> None:
        self._new, self._actions, self._deferred = new, actions, deferred
        self._known: dict[ProviderAttribute | Derived, ValueVerdict] = {}

    def of(self, value: Datum) -> ValueVerdict:
        if not isinstance(value, ProviderAttribute | Derived):
            return max(map(self.of, parts_of(value)), default=ValueVerdict.SAME)
        if isinstance(value, ProviderAttribute) and value not in self._known:
            self._known[value] = self._of_attribute(value)
        elif isinstance(value, Derived) and value not in self._known:
            self._known[value] = self._of_step(value)
        return self._known[value]

    def _of_step(self, value: Derived) -> ValueVerdict:
        found = max(map(self.of, value.inputs), default=ValueVerdict.SAME)
        is_sure = value.step not in _CHOOSING or self._is_wholly_fresh(value)
        return found if is_sure else min(found, ValueVerdict.MAYBE)

    def _is_wholly_fresh(self, value: Datum) -> bool:
        """Whether all of a value is known only after apply.

        A step such as `lookup` picks from its first input, so that input decides.
        """
        value = plain(value)
        if isinstance(value, ProviderAttribute) or (
            isinstance(value, Derived) and value.step == "template"
        ):
            return self.of(value) is ValueVerdict.CHANGED
        if not isinstance(value, Derived) or value.step in ("&&", "||", "with"):
            return False
        return any(map(self._is_wholly_fresh, value.inputs[:1]))

    def _of_attribute(self, value: ProviderAttribute) -> ValueVerdict:
        owner = self._new.get(value.owner)
        if owner is None or value.is_old:
            return ValueVerdict.SAME
        if owner.kind == "data":
            waits = ValueVerdict.MAYBE if value.owner in self._deferred else ValueVerdict.SAME
            return max(self.of(owner.arguments), waits)
        action = self._actions.get(value.owner, PlannedAction.UNCHANGED)
        if action in (PlannedAction.CREATED, PlannedAction.REPLACED):
            return ValueVerdict.MAYBE if owner.why_undecided else ValueVerdict.CHANGED
        if action is PlannedAction.MAY_REPLACE:
            return ValueVerdict.MAYBE
        if copied_input(value, self._new) is not None:
            return ValueVerdict.SAME  # Comparing the inputs tells.
        is_renewed = action is not PlannedAction.UNCHANGED and _RENEWED.search(value.path)
        return ValueVerdict.MAYBE if is_renewed else ValueVerdict.SAME
