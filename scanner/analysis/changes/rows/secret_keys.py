"""Keep the instance keys that are secrets out of the rows about a state."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from scanner.analysis.changes.model import SENSITIVE, Change
from scanner.terraform.addresses import (
    QUOTED_KEY,
    Address,
    Names,
    Step,
    names_of,
    spell,
    spell_in_hcl,
)


class SecretKeys:
    """If one key of a block is a secret, all its keys are hidden.

    A state may hold an old secret as a key, which the code no longer has and so can't recognise.
    """

    def __init__(self, addresses: Iterable[Address], is_secret: Callable[[str], bool]) -> None:
        by_block: defaultdict[Names, set[str]] = defaultdict(set)
        for address in addresses:
            for at, (_, key) in enumerate(address):
                if isinstance(key, str):
                    by_block[names_of(address[: at + 1])].add(key)
        self._keys = {
            key for keys in by_block.values() if any(map(is_secret, keys)) for key in keys
        }
        self._spellings = {
            spelled([Step("", key)]) for key in self._keys for spelled in (spell, spell_in_hcl)
        }

    def holds(self, key: str) -> bool:
        return key in self._keys

    def hidden_in(self, change: Change) -> Change:
        """Mask the secret keys in a change. A fix with a masked key becomes a template."""
        fix = self._without_keys(change.fix)
        return replace(
            change,
            address=self._without_keys(change.address),
            to=change.to and self._without_keys(change.to),
            message=self._without_keys(change.message),
            fix=fix,
            is_template=change.is_template or bool(change.paste_in and fix != change.fix),
        )

    def _without_keys(self, text: str) -> str:
        return QUOTED_KEY.sub(
            lambda key: f'["{SENSITIVE}"]' if key[0] in self._spellings else key[0], text
        )
