"""What `ignore_changes` leaves of a resource's arguments: the old values, where it names them."""

from scanner.expansion.attributes import is_built_in
from scanner.expansion.lifecycle import lifecycle_entries
from scanner.expansion.unknown_sources import AS_BEFORE
from scanner.facts.evaluated import ArgumentPath
from scanner.hcl.parser import nodes as n
from scanner.lang.collections import with_items
from scanner.lang.marks import marked, unmarked
from scanner.lang.values import (
    NULL,
    Derivation,
    Items,
    List,
    Map,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    is_wholly_known,
)
from scanner.loader.module import ResourceBlock
from scanner.terraform.replacements import argument_of

_Steps = tuple[str | n.Key, ...]


def _ignored(resource: ResourceBlock) -> list[_Steps]:
    """No steps at all stand for `all`."""
    entries = lifecycle_entries(resource, "ignore_changes")
    references = (each for each in entries if isinstance(each, n.Reference))
    paths = (() if each.name == "all" else (each.name, *each.steps) for each in references)
    return [
        steps for steps in paths if is_built_in(resource) or not _is_dotted_key(resource, steps)
    ]


def _is_dotted_key(resource: ResourceBlock, steps: _Steps) -> bool:
    """Terraform accepts `tags.Name` for a map, but ignores nothing. It takes `tags["Name"]`."""
    if len(steps) < 2 or not all(isinstance(step, str) for step in steps[-2:]):
        return False
    names = tuple(step for step in steps if isinstance(step, str))
    return argument_of(resource.type, names) is None


def ignored_paths(resource: ResourceBlock) -> list[ArgumentPath]:
    return [tuple(map(_plain_step, steps)) for steps in _ignored(resource)]


def _plain_step(step: str | n.Key) -> str | int:
    return step if isinstance(step, str) else step.value


def as_kept(resource: ResourceBlock, arguments: Object, before: Object) -> Object:
    """`before` are the arguments that the old code gave the same object."""
    kept = Object(arguments)
    for steps in _ignored(resource):
        for name in map(str, steps[:1] or [*arguments, *before]):
            new, old = kept.get(name, NULL), before.get(name, NULL)
            kept[name] = _kept(new, old, steps[1:], is_built_in(resource))
    return kept


def _kept(given: Value, before: Value, steps: _Steps, is_typed: bool) -> Value:
    """`is_typed` if the values have the types that Terraform sees, as no provider converts them."""
    if not steps:
        return _from_before(before)
    (new, marks), (old, _), key = unmarked(given), unmarked(before), _plain_step(steps[0])
    if isinstance(key, int):
        if not (isinstance(new, (Tuple, List)) and isinstance(old, (Tuple, List))):
            return given
        if key >= min(len(new), len(old)):
            return given
        items = type(new)(new)
        items[key] = _kept(new[key], old[key], steps[1:], is_typed)
        items.type = new.type if isinstance(new, List) else None
        return marked(items, marks)
    is_map_key = len(steps) == 1 and not (is_typed and isinstance(steps[0], str))
    if is_typed and is_map_key and not isinstance(new, Map):
        return _from_before(before)  # Terraform takes only maps apart by key.
    if not (isinstance(new, Members) and isinstance(old, (Members, Null))):
        return given
    olds = old if isinstance(old, Members) else Object()
    is_attribute = isinstance(new, Object) and isinstance(old, Object) and key in new and key in old
    if not (is_map_key or is_attribute):
        return given
    members = type(new)({name: item for name, item in new.items() if name != key})
    if key in olds:
        members[key] = _kept(new.get(key, NULL), olds[key], steps[1:], is_typed)
    members.type = new.type if isinstance(new, Map) else None
    return marked(members, marks)


def _from_before(given: Value) -> Value:
    """An old unknown names its sources by their old addresses, so it must be told from new ones."""
    if is_wholly_known(given):
        return given
    value, marks = unmarked(given)
    if isinstance(value, (Items, Members)):
        return marked(with_items(value, _from_before), marks)
    assert isinstance(value, Unknown)
    not_null = value.not_null or isinstance(value, Partial)
    return marked(Unknown(value.type, Derivation(AS_BEFORE, (value,)), not_null), marks)
