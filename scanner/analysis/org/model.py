"""All that `aggregate` knows of an org: what every sink is given."""

from collections.abc import Iterable

from msgspec import Struct

from scanner.analysis.findings.model import Accepted, Finding, Identity, NotChecked
from scanner.analysis.metrics.coverage import Coverage
from scanner.analysis.metrics.series import MetricsReport
from scanner.analysis.org.history import History
from scanner.analysis.org.inventory import Inventory
from scanner.analysis.repo.hygiene import Check
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import Pinned, SourceKind

Cell = str | int | float | bool | None


class RepoSummary(Struct, frozen=True, gc=False):
    """One repo. `score` is None without Terraform."""

    repo: str
    commit: str
    owners: list[str]
    directory_owners: list[str]
    scanned_at: str
    has_details: bool
    score: float | None
    checks: list[Check]
    modules: int
    roots: int
    units: int
    resources: int
    module_calls: int
    symlinks: dict[str, str]


class VersionInUse(Struct, frozen=True, gc=False):
    """The calls to one version of a module."""

    version: str
    pinned: Pinned
    calls: int
    standing: Standing | None


class ToolUse(Struct, frozen=True, gc=False):
    """One version of Terraform or of a provider, and how many directories run with it."""

    name: str
    standing: Standing
    directories: int


class ModuleUse(Struct, frozen=True):
    """A remote module, with its most called version first."""

    address: str
    source_kind: SourceKind
    calls: int
    repos: int
    versions: list[VersionInUse]


class Team(Struct, frozen=True):
    """One owner, and its score over the directories that it owns."""

    owner: str
    score: float | None
    repos: int
    errors: int
    warnings: int
    notes: int
    checks: list[Check]


class Rate(Struct, frozen=True):
    """How far a rule's findings reach. One monorepo can swamp the roots but not the repos."""

    rule: str
    findings: int
    repos: int
    roots: int


class Totals(Struct, frozen=True):
    """`repos` are those that hold Terraform, and `score` is the mean of theirs."""

    repos: int
    modules: int
    roots: int
    units: int
    resources: int
    module_calls: int
    score: float | None
    errors: int
    warnings: int
    notes: int


class ScoreChange(Struct, frozen=True):
    before: float
    after: float


class Comparison(Struct, frozen=True):
    """What changed since the baseline, in the `repos` that both sides hold."""

    repos: frozenset[str]
    new: list[Finding]
    fixed: list[Finding]
    is_new: dict[Identity, bool]
    """For each finding of today that the baseline could have held."""
    score: ScoreChange | None
    repo_scores: dict[str, ScoreChange]
    """Only those that changed."""


class FlatTable(Struct, frozen=True):
    """Flat rows for a spreadsheet or a warehouse. Each column has a name and a type."""

    name: str
    columns: dict[str, type]
    rows: Iterable[tuple[Cell, ...]]


class Skipped(Struct, frozen=True):
    """A facts file that `--skip-invalid` passed over."""

    file: str
    reason: str


class OrgReport(Struct, frozen=True):
    """Lists have the most pressing first, except `repos`, which is by name.

    `tables` is empty, and `inventory` None, unless a sink asked for it.
    `baseline` is None unless one was given.
    `releases_at` is when the release snapshot was written, if there is one.
    `blind_rules` lacked the snapshot or the details that they need, so their silence is no zero.
    `all_not_checked` holds every rule that could not run, by repo. `not_checked` is the part to
    alert on: house rules, and the rules that need instances if some repo has them stored.
    `undecided` counts, by repo, the blocks whose instances the house rules could not see.
    `config_warnings` are about the entries of `findings.ignore`.
    `checked` names, by repo, the rules that ran. `history` is None without `--history`.
    """

    generated_at: str
    metrics: MetricsReport
    totals: Totals
    repos: list[RepoSummary]
    findings: list[Finding]
    rates: list[Rate]
    modules: list[ModuleUse]
    tools: list[ToolUse]
    releases_at: str | None
    blind_rules: frozenset[str]
    teams: list[Team]
    baseline: Comparison | None
    coverage: list[Coverage]
    skipped: list[Skipped]
    tables: list[FlatTable]
    inventory: Inventory | None
    accepted: list[Accepted]
    not_checked: list[NotChecked]
    all_not_checked: list[NotChecked]
    undecided: dict[str, int]
    config_warnings: list[str]
    checked: dict[str, list[str]]
    history: History | None = None
