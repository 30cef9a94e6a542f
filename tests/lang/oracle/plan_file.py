"""Read values from a saved plan, which keeps the types and digits that `show -json` drops."""

import json
import zipfile
from decimal import Decimal

from msgspec import msgpack

from scanner.terraform.protobuf import Message
from tests.lang.oracle.verdicts import Part

# Field numbers of the plan's protocol buffer.
_RESOURCE_CHANGES, _ADDRESS, _CHANGE, _VALUES, _SENSITIVE_PATHS = 3, 13, 9, 2, 4
_STEPS, _ATTRIBUTE, _KEY, _PACKED = 1, 1, 2, 1


def planned_triggers(path):
    """Give the `triggers_replace` of each terraform_data, by the resource's name."""
    with zipfile.ZipFile(path) as archive:
        plan = Message(memoryview(archive.read("tfplan")))
    triggers = {}
    for resource in plan.messages(_RESOURCE_CHANGES):
        change = resource.message(_CHANGE)
        [after] = change.messages(_VALUES)
        value = _part("dynamic", _unpacked(after)["triggers_replace"])
        for marked in change.messages(_SENSITIVE_PATHS):
            _, *steps = marked.messages(_STEPS)
            _follow(value, steps).sensitive = True
        triggers[resource.text(_ADDRESS).split(".")[-1]] = value
    return triggers


def _unpacked(message):
    return msgpack.decode(message._chunks[_PACKED][-1])


def _part(type_, packed):
    if isinstance(packed, msgpack.Ext):
        return Part(type_, unknown=True)
    if packed is None:
        return Part(type_)
    match type_:
        case "dynamic":
            return _part(_without_optional(json.loads(packed[0])), packed[1])
        case "number":
            return Part(type_, f"{Decimal(packed):f}")
        case "string" | "bool":
            return Part(type_, packed)
        case ["tuple", members]:
            return Part(type_, items=list(map(_part, members, packed)))
        case ["list" | "set", element]:
            return Part(type_, items=[_part(element, item) for item in packed])
    keys = sorted(packed)
    members = type_[1] if type_[0] == "object" else dict.fromkeys(keys, type_[1])
    return Part(type_, keys=keys, items=[_part(members[key], packed[key]) for key in keys])


def _without_optional(type_):
    """Terraform sometimes leaves a constraint's optional attributes in the type of a null."""
    match type_:
        case ["object", members, *_]:
            return ["object", {name: _without_optional(each) for name, each in members.items()}]
        case ["tuple", members]:
            return ["tuple", [_without_optional(each) for each in members]]
        case [kind, element]:
            return [kind, _without_optional(element)]
    return type_


def _follow(part, steps):
    for step in steps:
        key = _unpacked(step.message(_KEY)) if step.has_message(_KEY) else step.text(_ATTRIBUTE)
        part = part.items[key if part.keys is None else part.keys.index(key)]
    return part
