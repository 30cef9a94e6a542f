"""The types of `explain --format json`."""

from typing import Literal

from msgspec import Struct

from scanner.analysis.findings.model import Accepted, Finding, NotChecked
from scanner.analysis.repo.hygiene_failures import Failure
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import FoundBy, Kind, Locking, Pinned, RootReason, SourceKind

EXPLANATION_VERSION = 1

Status = Literal["pass", "fail", "unknown"]
Expansion = Literal["below", "above", "cycle", "missing", "remote"]


class Counts(Struct, frozen=True):
    """The size of what is explained."""

    modules: int
    files: int
    lines: int
    resources: int
    units: int


class CheckResult(Struct, frozen=True):
    """One part of the score. `gain` is the points that passing it in full would add."""

    name: str
    status: Status
    passed: int
    total: int
    weight: float
    gain: float
    title: str = ""
    meaning: str = ""
    fix: str = ""


class RootEnvironment(Struct, frozen=True):
    """One way to run a root. `workspace` is null if none is named, and `state` if unknown."""

    name: str | None
    found_by: FoundBy
    workspace: str | None
    files: list[str]
    state: str | None
    locking: Locking


class Root(Struct, frozen=True):
    """A root module. A library has no backend, and another directory calls it.

    `environments` is null if the facts don't record them.
    """

    module: str
    owners: list[str]
    backend: str
    locking: Locking
    required_version: str
    library: bool
    run_by_terragrunt: bool
    environments: list[RootEnvironment] | None = None


class Unit(Struct, frozen=True):
    """A directory that Terragrunt runs. Its source is among the module calls."""

    module: str
    owners: list[str]
    backend: str
    locking: Locking
    environments: list[RootEnvironment] | None = None


class InUse(Struct, frozen=True):
    """A version that the release snapshot can place. `name` is a module call's."""

    kind: Literal["module", "provider", "tool"]
    module: str
    name: str | None
    address: str
    standing: Standing


class GoneType(Struct, frozen=True):
    """A type in use, with `data.` before a data source's, and the place of one of its blocks."""

    type: str
    blocks: int
    modules: int
    module: str
    file: str | None
    line: int | None


class Upgrade(Struct, frozen=True):
    """A newer version that the provider snapshot holds, and the types in use that it lacks."""

    provider: str
    version: str
    gone: list[GoneType]


class Call(Struct, frozen=True):
    """A module call, and where it is."""

    module: str
    name: str
    address: str
    source_kind: SourceKind
    version: str
    pinned: Pinned
    file: str | None
    line: int | None


class VersionUse(Struct, frozen=True):
    """How many calls ask for a version. It is empty for unpinned calls."""

    version: str
    calls: int


class Spread(Struct, frozen=True):
    """A remote module that is called at several versions, the most used first."""

    address: str
    versions: list[VersionUse]


class Problem(Struct, frozen=True):
    """A diagnostic, and where it is."""

    module: str
    severity: str
    summary: str
    detail: str
    file: str | None
    line: int | None


class Gap(Struct, frozen=True):
    """A provider, variable or output that costs points, and the argument that it lacks."""

    module: str
    address: str
    lacks: str
    file: str | None
    line: int | None


class Branch(Struct, frozen=True):
    """A call in a call tree. A module's own calls are listed once: `below` it, or else `above`."""

    depth: int
    call: Call
    expansion: Expansion


class Focus(Struct, frozen=True):
    """The directory of `--module`. `root_reason` is null for a child, or if not recorded."""

    path: str
    kind: Kind | Literal["unit"]
    library: bool
    root_reason: RootReason | None
    call_tree: list[Branch]
    callers: list[Call]
    reached_from: list[str]


class Reader(Struct, frozen=True):
    """A block in another repo that reads the state of the root `target`."""

    target: str
    repo: str
    module: str
    owners: list[str]
    file: str | None
    line: int | None


class Caller(Struct, frozen=True):
    """A call in another repo to the directory `target`."""

    target: str
    repo: str
    owners: list[str]
    call: Call


class Context(Struct, frozen=True):
    """What `--context` found in other repos. Those without details say nothing of state.

    A reader or a caller may also hide behind the rest. `unknown_states` are this repo's roots and
    units whose state is not known. The counts are of the other repos: blocks that read a state
    that is not known, calls to an unknown source, and directories with a broken or unread file.
    """

    other_repos: int
    without_details: int
    state_readers: list[Reader]
    module_callers: list[Caller]
    unknown_states: list[str] = []
    unknown_reads: int = 0
    unknown_calls: int = 0
    partly_read: int = 0


class RepoExplanation(Struct, frozen=True):
    """One repo, or the directories of it that `--module` and `--owner` select.

    `score` is null without Terraform; `dirty` and `skipped_dirs` if not recorded;
    `releases_at` without a release snapshot. `undecided` counts the blocks whose instances a
    house rule could not see. `failures` are what costs the score its points. `hidden` counts the
    findings that `--hide-unreached` left out.
    """

    repo: str
    commit: str
    owners: list[str]
    score: float | None
    checks: list[CheckResult]
    findings: list[Finding]
    repo_score: float | None
    selected_owner: str | None
    scanned_at: str
    age_seconds: int | None
    dirty: bool | None
    skipped_dirs: list[str] | None
    counts: Counts
    roots: list[Root]
    units: list[Unit]
    releases_at: str | None
    versions: list[InUse]
    upgrades: list[Upgrade]
    several_versions: list[Spread]
    module_calls: list[Call]
    diagnostics: list[Problem]
    gaps: list[Gap]
    focus: Focus | None
    context: Context | None
    accepted: list[Accepted] = []
    not_checked: list[NotChecked] = []
    undecided: int = 0
    failures: list[Failure] = []
    hidden: int = 0


class Explanation(Struct, frozen=True):
    """The whole of `explain --format json`."""

    schema_version: int
    repos: list[RepoExplanation]
