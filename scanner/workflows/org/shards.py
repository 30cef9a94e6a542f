"""Split an org's repos between runs that know nothing of each other."""

import hashlib
import re

from scanner.errors import InputError
from scanner.facts.runs import Shard


def parse_shard(text: str) -> Shard:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(
            f"--shard {text} is not valid. Write I/N, with I from 1 to N: 1/4 is the first of "
            "four shards."
        )
    return Shard(index=int(found[1]), count=int(found[2]))


def in_shard(repo: str, shard: Shard | None) -> bool:
    """The answer depends on the name alone, so each shard's cache lasts as the org changes."""
    if shard is None:
        return True
    digest = hashlib.sha256(repo.lower().encode()).digest()
    return int.from_bytes(digest[:8]) % shard.count == shard.index - 1
