"""What `diff` answers, and the order in which changes are reported."""

from collections.abc import Iterable

from msgspec import Struct

from scanner.analysis.changes.model import Action, Change
from scanner.analysis.findings.model import SEVERITIES, Finding, NotChecked, Severity

DIFF_VERSION = 1


class FindingChanges(Struct, frozen=True):
    new: list[Finding]
    fixed: list[Finding]


class Repos(Struct, frozen=True):
    """Nothing is concluded about a repo that only one side has."""

    compared: list[str]
    only_old: list[str]
    only_new: list[str]


class Revisions(Struct, frozen=True):
    """`base` is the merge base, `head` is null for the work tree, and `path` is the scope."""

    base: str
    head: str | None
    path: str


class Affected(Struct, frozen=True):
    """A root, in one environment, that reads a changed file. `because` lists those files."""

    module: str
    environment: str | None
    because: list[str]


class Written(Struct, frozen=True):
    """The `moved` blocks that `--write` added to one file."""

    file: str
    blocks: list[str]


class Diff(Struct, frozen=True):
    """What a change to the code will do. `revisions` is null unless git gave the two sides.

    `affected` and `unread` are null unless values were compared. `unread` lists the changed files
    that no root is known to read. `written` is null without `--write`, and with it all else
    describes the code as it is afterwards. `not_checked` are the house rules that could not run.
    `undecided_blocks` counts the blocks whose instances they could not see, in the compared roots.
    """

    schema_version: int
    changes: list[Change]
    findings: FindingChanges
    repos: Repos
    revisions: Revisions | None = None
    affected: list[Affected] | None = None
    unread: list[str] | None = None
    written: list[Written] | None = None
    not_checked: list[NotChecked] = []
    undecided_blocks: int = 0

    @property
    def severities(self) -> list[Severity]:
        """What a gate counts."""
        return [c.severity for c in self.changes] + [f.severity for f in self.findings.new]

    def count_roots(self, action: Action) -> int:
        return len({(each.repo, each.module) for each in self.changes if each.action == action})


def sort_changes(changes: Iterable[Change]) -> list[Change]:
    """Sort by severity, then repo, module and address."""
    return sorted(
        changes,
        key=lambda c: (
            SEVERITIES.index(c.severity),
            c.repo.lower(),
            c.module,
            c.address,
            c.environment or "",
        ),
    )
