"""The headline figures of an org, read from its metrics."""

from collections import Counter

from msgspec import Struct

from scanner.analysis.metrics import MetricsReport, Series


class Summary(Struct, frozen=True):
    """Totals over all repos. `scores` has the lowest first, `versions` the most."""

    repos: int
    with_terraform: int
    modules: int
    roots: int
    resources: int
    module_calls: int
    unpinned_calls: int
    unlocked_roots: int
    parse_errors: int
    scores: list[Series]
    versions: list[Series]


def summarise(report: MetricsReport) -> Summary:
    def named(name: str) -> list[Series]:
        return [series for series in report.series if series.name == name]

    def total_where(name: str, label: str, value: str) -> int:
        return sum(int(each.value) for each in named(name) if each.labels[label] == value)

    totals: Counter[str] = Counter()
    for series in report.series:
        totals[series.name] += int(series.value)
    scores = sorted(named("tf_hygiene_score"), key=lambda each: each.value)
    several = [each for each in named("tf_module_versions_in_use") if each.value > 1]
    return Summary(
        repos=report.repos,
        with_terraform=totals["tf_repos"],
        modules=totals["tf_modules"],
        roots=total_where("tf_modules", "kind", "root"),
        resources=totals["tf_resources_declared"],
        module_calls=totals["tf_module_calls"],
        unpinned_calls=totals["tf_module_calls_unpinned"],
        unlocked_roots=total_where("tf_state_locking", "locking", "off"),
        parse_errors=totals["tf_parse_errors"],
        scores=scores,
        versions=sorted(several, key=lambda each: -each.value),
    )
