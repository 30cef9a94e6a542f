"""Tell two values apart by the ids of `terraform_data` in them, which are random."""

import re
from collections.abc import Callable, Mapping

from scanner.facts.evaluated import (
    BUILT_IN_TYPE,
    ONE_TO_ONE,
    Datum,
    Derived,
    Evaluated,
    ProviderAttribute,
    copied_input,
    parts_of,
)

_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-", re.IGNORECASE)
_KEEPING_IDS = (*ONE_TO_ONE, "upper", "lower")

_Ids = frozenset[str] | None
"""Each id by its instance's old address. None if there is no telling which ids are inside."""


class RandomIds:
    def __init__(
        self,
        old: Mapping[str, Evaluated],
        new: Mapping[str, Evaluated],
        predecessors: Mapping[str, str],
    ) -> None:
        self._old = _Search(old, lambda address: address)
        self._new = _Search(new, predecessors.get)

    def tell_apart(self, old: Datum, new: Datum) -> bool:
        before, after = self._old.ids_in(old), self._new.ids_in(new)
        return before is not None and after is not None and before != after


class _Search:
    def __init__(
        self, instances: Mapping[str, Evaluated], old_address: Callable[[str], str | None]
    ) -> None:
        self._instances, self._old_address = instances, old_address
        self._found: dict[ProviderAttribute | Derived, _Ids] = {}

    def ids_in(self, value: Datum) -> _Ids:
        if isinstance(value, str):
            return None if _UUID.search(value) else frozenset()
        if not isinstance(value, ProviderAttribute | Derived):
            return self._in_parts(value)
        if value not in self._found:
            self._found[value] = self._in_unknown(value)
        return self._found[value]

    def _in_parts(self, value: Datum) -> _Ids:
        found = [self.ids_in(part) for part in parts_of(value)]
        return None if None in found else frozenset().union(*filter(None, found))

    def _in_unknown(self, value: ProviderAttribute | Derived) -> _Ids:
        if isinstance(value, Derived):
            return self._in_parts(value) if value.step in _KEEPING_IDS else None
        if (copied := copied_input(value, self._instances)) is not None:
            return self.ids_in(copied)
        owner = self._instances.get(value.owner)
        if not owner or owner.why_undecided or (owner.type, value.path) != (BUILT_IN_TYPE, ".id"):
            return None
        address = value.owner if value.is_old else self._old_address(value.owner)
        return frozenset([address]) if address else None
