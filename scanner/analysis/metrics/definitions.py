"""Every metric: its name, its help text, its labels, and what it counts in one repo."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import Any, TypeVar

from msgspec import Struct

from scanner.analysis.findings.model import Accepted, Finding, NotChecked
from scanner.analysis.metrics.coverage import Coverage
from scanner.analysis.repo.environments import locking
from scanner.analysis.repo.hygiene import is_remote, mean_score
from scanner.analysis.repo.tool_versions import provider_standings, terraform_standings
from scanner.analysis.repo.versions import called_version, provider_source
from scanner.analysis.repo.view import RepoView

# Each sample is the values of the metric's own labels, then what it adds to that series.
Samples = Iterator[tuple[Any, ...]]
Combine = Callable[[list[Any]], float]
Measure = TypeVar("Measure", bound=Callable[..., Samples])


class LabelScope(Enum):
    """The labels that come before a metric's own. `properties` stands for `labels.properties`."""

    REPO = ("org", "repo", "owner", "properties")
    GROUP = ("org", "properties")
    ORG = ("org",)


class Whole(Struct, frozen=True):
    """What is known only once every repo has been read."""

    findings: Sequence[Finding]
    owner_scores: dict[tuple[str, str], float]
    """By org and owner."""
    coverage: Sequence[Coverage]
    accepted: Sequence[Accepted]
    not_checked: Sequence[NotChecked]


class Metric(Struct, frozen=True):
    """A gauge. `combine` makes a series of its samples.

    `labels.drop` pools the samples of several series, unless `coarsen` merges their values.
    It measures each `RepoView`, or if `of_whole` the `Whole`. Then each sample starts with the
    repo, or in `Scope.ORG` the org, that it is about.
    """

    name: str
    help: str
    labels: tuple[str, ...]
    scope: LabelScope
    of_whole: bool
    measure: Callable[..., Samples]
    combine: Combine
    coarsen: Combine | None


METRICS: list[Metric] = []


def metric(
    help: str,
    *labels: str,
    scope: LabelScope = LabelScope.REPO,
    of_whole: bool = False,
    combine: Combine = sum,
    coarsen: Combine | None = None,
) -> Callable[[Measure], Measure]:
    """List a function as the metric of its name."""

    def register(measure: Measure) -> Measure:
        name = measure.__name__
        METRICS.append(Metric(name, help, labels, scope, of_whole, measure, combine, coarsen))
        return measure

    return register


def _distinct(values: list[object]) -> int:
    return len(set(values))


@metric("Repos that hold Terraform or Terragrunt units.", scope=LabelScope.GROUP)
def tf_repos(repo: RepoView) -> Samples:
    yield (1,)


@metric(
    "Always 1, with one series for each owner of a repo. Join on it to filter by owner.",
    "owner",
    combine=max,
    coarsen=sum,
)
def tf_repo_owner(repo: RepoView) -> Samples:
    for owner in repo.owners:
        yield owner, 1


@metric("Directories of Terraform files.", "kind")
def tf_modules(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield module.kind, 1


@metric("Lines of Terraform.", "kind")
def tf_module_lines(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield module.kind, module.lines


@metric("Resource blocks, not instances.", "provider", "resource_type")
def tf_resources_declared(repo: RepoView) -> Samples:
    for module in repo.modules:
        for resource in module.resources:
            yield repo.provider_of(module, resource), resource.type, 1


@metric("Data blocks.", "provider")
def tf_data_sources_declared(repo: RepoView) -> Samples:
    for module in repo.modules:
        for data_source in module.data_sources:
            yield repo.provider_of(module, data_source), 1


@metric("Resource blocks that set prevent_destroy.", "resource_type")
def tf_prevent_destroy_resources(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield from ((resource.type, 1) for resource in module.resources if resource.prevent_destroy)


@metric("Roots, by backend type. It is none for a root with no backend.", "type")
def tf_backend(repo: RepoView) -> Samples:
    for root in repo.roots:
        yield root.backend or "none", 1


@metric("Roots, by required_version. It is none for a root that sets none.", "constraint")
def tf_required_version(repo: RepoView) -> Samples:
    for root in repo.roots:
        yield root.required_version or "none", 1


@metric(
    "Roots, by provider and version constraint. It is none if there is no constraint.",
    "provider",
    "constraint",
)
def tf_provider_constraint(repo: RepoView) -> Samples:
    for root in repo.roots:
        # Two local names for one provider are still one root.
        used = {(provider_source(p.name, p.source), p.constraint) for p in root.providers}
        for source, constraint in used:
            yield source, constraint or "none", 1


@metric(
    "Module calls, including local calls and the sources of Terragrunt units.",
    "address",
    "source_kind",
    "version",
)
def tf_module_calls(repo: RepoView) -> Samples:
    for _, call in repo.calls():
        yield call.address, call.source_kind, call.version, 1


@metric("Remote module calls with no version or ref.", "source_kind")
def tf_module_calls_unpinned(repo: RepoView) -> Samples:
    for _, call in repo.calls():
        if is_remote(call):
            yield call.source_kind, int(call.pinned == "none")


@metric("Variables with no type.")
def tf_variables_untyped(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield (sum(not variable.has_type for variable in module.variables),)


@metric("Variables with no description.")
def tf_variables_undescribed(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield (sum(not variable.has_description for variable in module.variables),)


@metric("Outputs with no description.")
def tf_outputs_undescribed(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield (sum(not output.has_description for output in module.outputs),)


@metric("Files with an error diagnostic.")
def tf_parse_errors(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield (len({each.file for each in module.diagnostics if each.severity == "error"}),)
    # Many units may include one broken file.
    yield (len({d.file for unit in repo.units for d in unit.diagnostics if d.severity == "error"}),)


@metric("The weighted mean of six pass rates, from 0 to 100.", coarsen=mean_score)
def tf_hygiene_score(repo: RepoView) -> Samples:
    yield (repo.hygiene.score,)


@metric(
    "How many minor releases are newer than the oldest version in use of a module.",
    "address",
    combine=max,
)
def tf_module_versions_behind(repo: RepoView) -> Samples:
    for _, call in repo.calls():
        if standing := repo.snapshots.catalog.call(call):
            yield call.address, standing.behind


@metric(
    "How many minor releases are newer than the oldest version in use of a provider.",
    "provider",
    combine=max,
)
def tf_provider_versions_behind(repo: RepoView) -> Samples:
    for _, source, standing in provider_standings(repo):
        yield source, standing.behind


@metric(
    "How many minor releases of Terraform or OpenTofu are newer than a root allows.", combine=max
)
def tf_terraform_versions_behind(repo: RepoView) -> Samples:
    for _, _, standing in terraform_standings(repo):
        yield (standing.behind,)


@metric(
    "How many different versions of a remote module are in use.",
    "address",
    scope=LabelScope.ORG,
    combine=_distinct,
)
def tf_module_versions_in_use(repo: RepoView) -> Samples:
    for _, call in repo.calls():
        if is_remote(call) and call.version:
            yield call.address, (call.address, called_version(call))


@metric("Roots by whether their state is locked: on, off or unknown.", "locking")
def tf_state_locking(repo: RepoView) -> Samples:
    if repo.facts.details:
        yield from ((locking(root), 1) for root in repo.roots)


@metric(
    "Findings, each under the owner of its directory.", "owner", "rule", "severity", of_whole=True
)
def tf_findings(whole: Whole) -> Samples:
    for finding in whole.findings:
        yield finding.repo, ",".join(finding.owners), finding.rule, finding.severity, 1


@metric(
    "The hygiene score over the directories that one team owns.",
    "owner",
    scope=LabelScope.ORG,
    of_whole=True,
    coarsen=mean_score,
)
def tf_owner_hygiene_score(whole: Whole) -> Samples:
    for (org, owner), score in whole.owner_scores.items():
        yield org, owner, score


@metric("When the repo was scanned, in seconds since 1970.", combine=min)
def tf_scanned_timestamp_seconds(repo: RepoView) -> Samples:
    if repo.scanned_at:
        yield (int(repo.scanned_at.timestamp()),)


@metric("Repos by outcome in the last org run.", "status", scope=LabelScope.ORG, of_whole=True)
def tf_scan_repos(whole: Whole) -> Samples:
    for run in whole.coverage:
        yield from ((run.org, status, repos) for status, repos in run.counts.items())


@metric(
    "Findings that `findings.ignore` accepts, and `tf_findings` leaves out.",
    "owner",
    "rule",
    "severity",
    of_whole=True,
)
def tf_findings_accepted(whole: Whole) -> Samples:
    for finding in (each.finding for each in whole.accepted):
        yield finding.repo, ",".join(finding.owners), finding.rule, finding.severity, 1


@metric("1 for a rule that could not run on the repo.", "rule", "severity", of_whole=True)
def tf_rules_not_checked(whole: Whole) -> Samples:
    for each in whole.not_checked:
        yield each.repo, each.rule, each.severity, 1
