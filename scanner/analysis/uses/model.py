"""The answer of `who-uses`."""

from typing import Literal

from msgspec import Struct

from scanner.facts.model import Pinned

USAGE_VERSION = 1

UseKind = Literal["module", "provider", "resource", "state"]


class Use(Struct, frozen=True, kw_only=True, gc=False):
    """A module call, a provider of one directory, a resource or data block, or a read of a state.

    `version` is what the code asks for. `in_use` is the version that this comes to, where known.
    `uncertain` marks a range that could select a version inside `--constraint`, or outside it.
    `roots` reach `module` through local calls. `written_by` are a state's roots, as `repo:path`.

    A `disabled` call has no copies, wherever it is run. With stored instances, a call also has the
    `environments` in which it may have a copy, and the managed `instances` under it in them all.
    There may be more instances if `instances_undecided`, its count of undecided blocks, is not 0.
    """

    repo: str
    module: str
    name: str
    address: str
    version: str = ""
    pinned: Pinned = ""
    owners: list[str]
    file: str | None
    line: int | None
    in_use: str | None = None
    latest: str | None = None
    behind: int | None = None
    uncertain: bool = False
    roots: list[str] = []
    written_by: list[str] = []
    disabled: bool = False
    environments: list[str] = []
    instances: int | None = None
    instances_undecided: int | None = None


class Usage(Struct, frozen=True, kw_only=True):
    """The uses of one kind, by address and then newest version first.

    `kind` is null if none was given and nothing matches. `matched` counts uses before the filters,
    and `undecided` those left out because a filter, or a state's address, can't be worked out.
    `other_kinds` counts matches that `--kind` would show. `similar` are other addresses: those
    that merely contain the query, or if nothing matches, the nearest.
    `unread_states` match the query, but no block is known to read them.
    """

    schema_version: int
    query: str
    kind: UseKind | None
    uses: list[Use]
    matched: int = 0
    undecided: int = 0
    other_kinds: dict[UseKind, int] = {}
    similar: list[str] = []
    unread_states: list[str] = []
