"""Measure a stream of repos into sorted series."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from scanner.analysis.measures import METRICS, Metric
from scanner.analysis.view import RepoView

METRICS_VERSION = 1

_SamplesByLabels = defaultdict[tuple[str, ...], list[Any]]


class Series(Struct, frozen=True, gc=False):
    """One value of one metric."""

    name: str
    labels: dict[str, str]
    value: float


class MetricsReport(Struct, frozen=True):
    """The whole of metrics.json. `repos` counts the repos read, with or without Terraform."""

    schema_version: int
    generated_at: str
    repos: int
    series: list[Series]


def measure(repos: Iterable[RepoView], generated_at: str) -> MetricsReport:
    """Compute every metric, holding one repo's facts at a time."""
    series: dict[str, list[Series]] = {metric.name: [] for metric in METRICS}
    pending: dict[str, _SamplesByLabels] = {metric.name: defaultdict(list) for metric in METRICS}
    count = 0
    for repo in repos:
        count += 1
        if not repo.modules:
            continue
        identity = (repo.facts.org, repo.facts.repo, ",".join(repo.owners))
        for metric in METRICS:
            samples = pending[metric.name]
            scope = identity if metric.per_repo else identity[:1]
            for sample in metric.measure(repo):
                samples[scope + sample[:-1]].append(sample[-1])
            if metric.per_repo:
                series[metric.name] += _combined(metric, samples)
                samples.clear()
    for metric in METRICS:
        series[metric.name] += _combined(metric, pending[metric.name])
        series[metric.name].sort(key=lambda each: tuple(each.labels.values()))
    ordered = [each for name in sorted(series) for each in series[name]]
    return MetricsReport(METRICS_VERSION, generated_at, count, ordered)


def _combined(metric: Metric, samples: _SamplesByLabels) -> Iterator[Series]:
    # A metric's own `owner` label comes later, so it replaces the repo's.
    names = (*(("org", "repo", "owner") if metric.per_repo else ("org",)), *metric.labels)
    for labels, values in samples.items():
        yield Series(metric.name, dict(zip(names, labels, strict=True)), metric.combine(values))
