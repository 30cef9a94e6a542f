"""The records of a repo's stored instances. No record holds a secret.

A file is gzipped JSON Lines: one header, then a line for each root in each environment, then a
line for each instance. So a report can read the roots and stop.
"""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from scanner.facts.instances import Undecided
from scanner.facts.model import Scanner

VALUES_VERSION = 1

ProblemKind = Literal["call", "value", "file"]


class Line(Struct, frozen=True, gc=False, tag_field="record"):
    """Each line names its kind in `record`."""


class FactsStamp(Struct, frozen=True, gc=False):
    """The facts that instances belong to. `scanned_at` is null if the commit says it all."""

    commit: str
    scanner: Scanner
    scanned_at: str | None


class UsedModule(Struct, frozen=True, gc=False, order=True):
    """A remote source that was asked for. `found` is a digest of what it gave."""

    source: str
    version: str
    found: str


class Header(Line, frozen=True, tag="header"):
    """The first line. `settings` is a digest, or null if the next scan must expand again."""

    schema_version: int
    repo: str
    facts: FactsStamp
    settings: str | None
    modules: list[UsedModule]
    roots: int
    instances: int


class StoredProblem(Struct, frozen=True, gc=False):
    """An error that Terraform would certainly report.

    `kind` is `call` if a module would reject its call, and `file` if a scan reports it too.
    `subject` stays the same while the code around it is edited.
    """

    kind: ProblemKind
    subject: str
    message: str
    file: str
    line: int


class StoredCall(Struct, frozen=True, gc=False):
    """A `module` block in the repo's directory `module`, as one root runs it.

    `copies` is what its `count` or `for_each` comes to, and null if that is unknown.
    `instances` are the managed resources under it, and `undecided` what can't be listed there.
    """

    module: str
    name: str
    copies: int | None
    instances: int
    undecided: int


class StoredRoot(Line, frozen=True, tag="root"):
    """A root or a Terragrunt unit in one environment.

    `types` counts its managed instances. `unset` are its required variables that have no value.
    """

    module: str
    environment: str | None
    types: dict[str, int]
    unset: list[str]
    undecided: list[Undecided]
    problems: list[StoredProblem]
    calls: list[StoredCall]


class StoredInstance(Line, frozen=True, tag="instance"):
    """One resource after `count` and `for_each`. The masks are shaped like `after_unknown`.

    `tags` are its effective tags or labels, and null if it is not known to take any. A tag whose
    value is unknown or sensitive is null. It may have more tags unless `all_tags_known`.
    """

    module: str
    environment: str | None
    address: str
    mode: Literal["managed", "data"]
    type: str
    file: str
    line: int
    args: dict[str, Any]
    unknown: dict[str, Any]
    sensitive: dict[str, Any]
    tags: dict[str, str | None] | None
    all_tags_known: bool


class RepoValues(NamedTuple):
    """What is known of a repo's values, without its instances, which stay in `file`."""

    file: Path
    header: Header
    roots: list[StoredRoot]
