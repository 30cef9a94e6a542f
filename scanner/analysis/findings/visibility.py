"""Which findings a repo's facts could show.

A finding that one side of a comparison lacks counts as new or fixed only if that side could have
shown it. A directory that failed to parse, for example, shows nothing.
"""

from msgspec import Struct
from msgspec.structs import replace

from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.findings.rules.file_rules import parse_error, state_committed
from scanner.analysis.findings.undecided import UndecidedBlocks, lacks_values, undecided_blocks
from scanner.analysis.repo.places import path_and_parents
from scanner.analysis.repo.states import StateClaim
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.analysis.repo.view import RepoView

_NEED_DETAILS = {rule.name for rule in RULES if rule.needs_details}
_NEED_VALUES = {rule.name for rule in RULES if rule.needs_values}


class Visibility(Struct, frozen=True, gc=False):
    """Directories by how much of them was read. It is small enough to keep for every repo."""

    has_details: bool
    scanned: frozenset[str]
    damaged: frozenset[str]
    skipped: frozenset[str]
    lacks_values: bool
    undecided: UndecidedBlocks

    def is_hidden(self, directory: str) -> bool:
        """Whether the facts may lack some of what a directory holds."""
        if directory in self.scanned:
            return directory in self.damaged
        return not self.skipped.isdisjoint(path_and_parents(directory))

    def could_show(self, rule: str, directory: str, subject: str = "") -> bool:
        if rule in _NEED_VALUES and (
            self.lacks_values or self.undecided.may_hide(directory, subject)
        ):
            return False
        if rule in _NEED_DETAILS and not self.has_details:
            return False
        # These two are about files, whatever blocks they hold.
        if rule == state_committed.name or (rule == parse_error.name and directory in self.scanned):
            return True
        return not self.is_hidden(directory)


def visibility_of(repo: RepoView) -> Visibility:
    details = repo.facts.details
    broken = (path for path, module in repo.by_directory.items() if may_lack_blocks(module))
    return Visibility(
        has_details=details is not None,
        scanned=frozenset(repo.by_directory),
        damaged=frozenset([*repo.damaged, *broken]),
        skipped=frozenset(details.skipped_dirs if details else ()),
        lacks_values=lacks_values(repo),
        undecided=undecided_blocks(repo),
    )


def presumed_claims(
    claims: list[StateClaim], other: Visibility, paths: dict[str, str]
) -> list[StateClaim]:
    """Copy state claims to the other side, for the directories that it could not read.

    Otherwise a parse error would look like a fix of `state-shared`. `paths` has the other side's
    names for the directories that moved.
    """
    return [
        replace(claim, module=path, is_presumed=True)
        for claim in claims
        if other.is_hidden(path := paths.get(claim.module, claim.module)) or not other.has_details
    ]
