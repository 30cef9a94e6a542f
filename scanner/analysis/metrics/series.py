"""Measure a stream of repos into sorted series."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from scanner.analysis.metrics.definitions import METRICS, LabelScope, Metric, Whole
from scanner.analysis.repo.view import RepoView
from scanner.config.model import LabelsConfig
from scanner.errors import InputError
from scanner.suggestions import nearest

METRICS_VERSION = 1

_Labels = tuple[str, ...]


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


class _Gauge:
    """One metric's samples, by the values of all its labels."""

    def __init__(self, metric: Metric, labels: LabelsConfig) -> None:
        self.metric = metric
        self.names = [*_scope_names(metric.scope, labels), *metric.labels]
        self._samples: defaultdict[_Labels, list[Any]] = defaultdict(list)
        self._values: defaultdict[_Labels, list[Any]] = defaultdict(list)
        # A metric's own `owner` label comes later, so it replaces the repo's.
        places = {name: place for place, name in enumerate(self.names)}
        self._kept = {name: place for name, place in places.items() if name not in labels.drop}

    def add(self, scope: _Labels, samples: Iterable[tuple[Any, ...]]) -> None:
        for sample in samples:
            self._samples[scope + sample[:-1]].append(sample[-1])

    def settle(self) -> None:
        """Combine the samples so far, for which no more will come."""
        kept, metric = self._kept.values(), self.metric
        for labels, samples in self._samples.items():
            values = self._values[tuple([labels[n] for n in kept])]
            values += [metric.combine(samples)] if metric.coarsen else samples
        self._samples.clear()

    def series(self) -> list[Series]:
        self.settle()
        name, merge = self.metric.name, self.metric.coarsen or self.metric.combine
        return [
            Series(name, dict(zip(self._kept, key, strict=True)), merge(self._values.pop(key)))
            for key in sorted(self._values)
        ]


class Measurer:
    """Computes every metric, and keeps nothing of a repo but its series."""

    def __init__(self, labels: LabelsConfig) -> None:
        self._gauges = [_Gauge(metric, labels) for metric in METRICS]
        self._properties = list(labels.property_labels.values())
        self._repo_scopes: dict[str, _Labels] = {}
        self._repos = 0
        known = {name for gauge in self._gauges for name in gauge.names}
        for name in labels.drop:
            if name not in known:
                cure = f"Did you mean {nearest(name, known)}?"
                raise InputError(f"labels.drop in the config names no label of a metric. {cure}")

    def add(self, repo: RepoView) -> None:
        self._repos += 1
        if not repo.directories:
            return
        facts = repo.facts
        properties = tuple(repo.custom_property(name) for name in self._properties)
        scopes = {
            LabelScope.REPO: (facts.org, facts.repo, ",".join(repo.owners), *properties),
            LabelScope.GROUP: (facts.org, *properties),
            LabelScope.ORG: (facts.org,),
        }
        self._repo_scopes[facts.repo] = scopes[LabelScope.REPO]
        for gauge in self._gauges:
            metric = gauge.metric
            if not metric.of_whole:
                gauge.add(scopes[metric.scope], metric.measure(repo))
                if metric.scope is LabelScope.REPO:
                    gauge.settle()

    def report(self, whole: Whole, generated_at: str) -> MetricsReport:
        for gauge in self._gauges:
            for about, *sample in gauge.metric.measure(whole) if gauge.metric.of_whole else ():
                if gauge.metric.scope is not LabelScope.REPO:
                    gauge.add((about,), [tuple(sample)])
                elif about in self._repo_scopes:  # A repo with no Terraform may track a state.
                    gauge.add(self._repo_scopes[about], [tuple(sample)])
        by_name = sorted(self._gauges, key=lambda gauge: gauge.metric.name)
        series = [each for gauge in by_name for each in gauge.series()]
        return MetricsReport(METRICS_VERSION, generated_at, self._repos, series)


def _scope_names(scope: LabelScope, labels: LabelsConfig) -> list[str]:
    names = [name for name in scope.value if name != "properties"]
    return [*names, *labels.property_labels] if "properties" in scope.value else names
