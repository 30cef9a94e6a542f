"""Whether a lost instance and a new one are different things, however alike their values are.

Two IAM users may differ in nothing but `name`. Suggesting a move from one to the other is worse
than suggesting nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from scanner.facts.evaluated import Datum, Derived, Evaluated, parts_of, plain
from scanner.terraform.addresses import Address

# The arguments that say which thing an object is.
_NAMING = {
    *("name", "display_name", "identifier", "cluster_identifier", "function_name", "bucket"),
    *("user", "username", "user_name", "email", "login", "member", "account_id", "repository"),
    *("cidr_block", "filename"),
}
_WORD = re.compile(r"[^\W_]+")


class IdentityCheck:
    def __init__(self, old: Iterable[Evaluated], new: Iterable[Evaluated]) -> None:
        self._old, self._new = _named_by_module(old), _named_by_module(new)
        self._modules: dict[tuple[Address, Address], bool] = {}

    def are_different_things(self, old: Evaluated, new: Evaluated) -> bool:
        """True if a naming argument differs, in the two or in other resources of their modules."""
        if _have_other_names(old, new):
            return True
        lengths = range(1, min(len(old.address), len(new.address)))
        return any(self._are_modules(old.address[:-n], new.address[:-n]) for n in lengths)

    def _are_modules(self, old: Address, new: Address) -> bool:
        if old != new and (old, new) not in self._modules:
            before, after = self._old.get(old, {}), self._new.get(new, {})
            shared = before.keys() & after.keys()
            self._modules[old, new] = any(_have_other_names(before[n], after[n]) for n in shared)
        return self._modules.get((old, new), False)


def _named_by_module(instances: Iterable[Evaluated]) -> dict[Address, dict[Address, Evaluated]]:
    """Give, for each module instance, what is inside it at any depth and has a name."""
    found: defaultdict[Address, dict[Address, Evaluated]] = defaultdict(dict)
    for each in filter(naming_arguments, instances):
        for length in range(1, len(each.address)):
            found[each.address[:length]][each.address[length:]] = each
    return found


def naming_arguments(instance: Evaluated) -> dict[str, str]:
    """Give the known arguments that say which thing an instance is, such as its `name`."""
    arguments = instance.arguments
    values = ((name, plain(arguments[name])) for name in _NAMING & arguments.keys())
    return {name: value for name, value in values if isinstance(value, str) and value}


def _have_other_names(old: Evaluated, new: Evaluated) -> bool:
    before, after = naming_arguments(old), naming_arguments(new)
    return any(before[name] != after[name] for name in before.keys() & after.keys())


def keys_of(address: Address) -> tuple[str | int, ...]:
    return tuple(step.key for step in address if isinstance(step.key, str | int))


def keys_correspond(old: Evaluated, new: Evaluated) -> bool:
    """Whether the old keys and the new ones share their words, or appear in the other's values.

    Without this, `password["ann"]` would match `password["bob"]`, whose values are the same.
    """
    before, after = (
        {key for key in keys_of(each.address) if isinstance(key, str)} for each in (old, new)
    )
    gone, come = _words(before - after), _words(after - before)
    if not (gone and come) or gone <= come or come <= gone:
        return True
    return gone <= _words(_texts(new.arguments)) or come <= _words(_texts(old.arguments))


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}


def _texts(value: Datum) -> Iterable[str]:
    if isinstance(value, str):
        return [value]
    parts = () if isinstance(value, Derived) else parts_of(value)
    return [text for part in parts for text in _texts(part)]
