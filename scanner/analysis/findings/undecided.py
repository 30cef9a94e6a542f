"""The blocks whose instances are undecided. If they have no finding, that proves nothing."""

import re
import sys

from msgspec import Struct

from scanner.analysis.repo.view import RepoView
from scanner.terraform.addresses import without_keys

# Addresses that name no block: `unit`, `the root`, a file, or a file that Terragrunt generates.
_ANYTHING = re.compile(r"^[^.]*$|[ /]|\.(?:tf|tofu|json)$|^generate\.")


class UndecidedBlocks(Struct, frozen=True, gc=False):
    """The addresses, without their keys, by root."""

    by_root: dict[str, frozenset[str]]

    @property
    def count(self) -> int:
        return sum(map(len, self.by_root.values()))

    def may_hide(self, root: str, subject: str) -> bool:
        """Whether a finding could be in an undecided block. With no address, it may be in any."""
        block = f":{without_keys(subject)}."
        return any(
            "." not in subject or _ANYTHING.search(address) or f":{address}." in block
            for address in self.by_root.get(root, ())
        )


def undecided_blocks(repo: RepoView) -> UndecidedBlocks:
    by_root: dict[str, set[str]] = {}
    for root in repo.values.roots if repo.values else ():
        for each in root.undecided:
            # A report keeps these for every repo, and most roots have the same few.
            by_root.setdefault(root.module, set()).add(sys.intern(without_keys(each.address)))
    return UndecidedBlocks({root: frozenset(addresses) for root, addresses in by_root.items()})


def lacks_values(repo: RepoView) -> bool:
    """A repo with no root has no instances, whether it was expanded or not."""
    return repo.values is None and bool(repo.runnable)
