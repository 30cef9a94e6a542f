"""Changes that a mutator of bytes seldom finds: awkward tokens, and JSON that stays valid."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

from scanner.expansion.terragrunt.functions import FUNCTIONS
from scanner.lang.functions import BUILT_IN

_WORDS = r"""
${ %{ $${ ~} <<E <<-E /* */ // # => ... :: [*] .* ? : && == for in if else endif
\u0000 \ud800 \U00110000 \U0001F600 %ff %00 &# 1e999 -0 0.1 1e-999 [0] ["k"] **
git:: s3:: gcs:: https:// ssh:// git@ [::1] :99999 ?ref= .zip ../ module. data. token=
null var.secret var.unset t.r.id t.r.tags each.key count.index self. local. path.module
"""
TOKENS = [
    *_WORDS.split(),
    *("\n", "\r", "\nE\n", "\ufeff", "\u2028", "\u0130", "\u00b2", "\u0663", "9" * 30, "9" * 4400),
    *(f"{name}(" for name in sorted({*FUNCTIONS, *BUILT_IN})),
]
_VALUES = [None, True, 0, -1, 1e308, 10**30, "", "\ud800", [], {}, [[]], [None], {"": {}}]


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    def changed(part: bytes) -> bytes:
        if random.random() < 0.7:
            return mutate_bytes(part)
        at = random.randint(0, len(part))
        return part[:at] + random.choice(TOKENS).encode() + part[at + random.randrange(3) :]

    head, zero, tail = data.partition(b"\0")
    if not head.startswith(b"{") or random.random() < 0.2:
        return changed(data)
    if tail and random.random() < 0.3:
        return head + zero + changed(tail)
    try:
        holder = [json.loads(head)]
        _change_member(holder, random, changed)
        return json.dumps(holder[0]).encode() + zero + tail
    except (ValueError, RecursionError):
        return changed(data)


def _change_member(holder: list[Any], random: Random, changed: Callable[[bytes], bytes]) -> None:
    places = [(holder, 0)]
    for parent, key in places:
        if isinstance(member := parent[key], dict | list):
            keys = member if isinstance(member, dict) else range(len(member))
            places += [(member, each) for each in keys]
    (parent, key), (donor, donor_key) = random.choices(places, k=2)
    copy = json.loads(json.dumps(donor[donor_key]))
    choice = random.random()
    if choice < 0.5 and isinstance(parent[key], str):
        parent[key] = changed(parent[key].encode()).decode(errors="replace")
    elif choice < 0.2 and isinstance(parent, dict):
        parent[changed(key.encode()).decode(errors="replace")] = parent.pop(key)
    elif choice < 0.65 and isinstance(parent, dict):
        parent[str(donor_key)] = copy
    else:
        parent[key] = random.choice([copy, [copy, parent[key]], random.choice(_VALUES)])
