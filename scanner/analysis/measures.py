"""Every metric: its name, its help text, its labels, and what it counts in one repo."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec import Struct

from scanner.analysis.hygiene import is_remote
from scanner.analysis.view import RepoView, called_version, locking, provider_source

# Each sample is the values of the metric's own labels, then what it adds to that series.
Samples = Iterator[tuple[Any, ...]]
Measure = TypeVar("Measure", bound=Callable[[RepoView], Samples])


class Metric(Struct, frozen=True):
    """A gauge. It has the label `org`, then `repo` and `owner` if `per_repo`, then `labels`."""

    name: str
    help: str
    labels: tuple[str, ...]
    per_repo: bool
    measure: Callable[[RepoView], Samples]
    combine: Callable[[list[Any]], float]


METRICS: list[Metric] = []


def metric(
    help: str, *labels: str, per_repo: bool = True, combine: Callable[[list[Any]], float] = sum
) -> Callable[[Measure], Measure]:
    """List a function as the metric of its name. `combine` makes a series of its samples."""

    def register(measure: Measure) -> Measure:
        METRICS.append(Metric(measure.__name__, help, labels, per_repo, measure, combine))
        return measure

    return register


def _distinct(values: list[str]) -> int:
    return len(set(values))


@metric("Repos that hold Terraform.", per_repo=False)
def tf_repos(repo: RepoView) -> Samples:
    yield (1,)


@metric("1 for each single owner of a repo, for joins.", "owner", combine=max)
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
            yield provider_source(module, resource.provider), resource.type, 1


@metric("Data blocks.", "provider")
def tf_data_sources_declared(repo: RepoView) -> Samples:
    for module in repo.modules:
        for data_source in module.data_sources:
            yield provider_source(module, data_source.provider), 1


@metric("Resource blocks that set prevent_destroy.", "resource_type")
def tf_prevent_destroy_resources(repo: RepoView) -> Samples:
    for module in repo.modules:
        yield from ((resource.type, 1) for resource in module.resources if resource.prevent_destroy)


@metric("Roots by backend, or none.", "type")
def tf_backend(repo: RepoView) -> Samples:
    for root in repo.roots:
        yield root.backend or "none", 1


@metric("Roots by required_version, or none.", "constraint")
def tf_required_version(repo: RepoView) -> Samples:
    for root in repo.roots:
        yield root.required_version or "none", 1


@metric("Roots by provider and its constraint, or none.", "provider", "constraint")
def tf_provider_constraint(repo: RepoView) -> Samples:
    for root in repo.roots:
        # Two local names for one provider are still one root.
        used = {(provider_source(root, each.name), each.constraint) for each in root.providers}
        for source, constraint in used:
            yield source, constraint or "none", 1


@metric("Module calls, local ones too.", "address", "source_kind", "version")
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


@metric("The weighted mean of six pass rates, from 0 to 100.")
def tf_hygiene_score(repo: RepoView) -> Samples:
    yield (repo.hygiene.score,)


@metric("Distinct versions of a remote module.", "address", per_repo=False, combine=_distinct)
def tf_module_versions_in_use(repo: RepoView) -> Samples:
    for _, call in repo.calls():
        if is_remote(call) and call.version:
            yield call.address, called_version(call)


@metric("Roots by whether their state is locked: on, off or unknown.", "locking")
def tf_state_locking(repo: RepoView) -> Samples:
    if repo.facts.details:
        yield from ((locking(root), 1) for root in repo.roots)


@metric("When the repo was scanned, in seconds since 1970.", combine=min)
def tf_scanned_timestamp_seconds(repo: RepoView) -> Samples:
    if repo.scanned_at:
        yield (int(repo.scanned_at.timestamp()),)
