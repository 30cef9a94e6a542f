"""metrics.prom. With only gauges, one text is valid as OpenMetrics and as Prometheus text."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby

from prometheus_client.metrics_core import Metric
from prometheus_client.openmetrics.exposition import generate_latest
from prometheus_client.registry import Collector

from scanner.analysis.metrics.definitions import METRICS
from scanner.analysis.metrics.series import Series
from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config

# The format has no escape for these control characters. Text that already reads like one of them
# spelled out is marked too, or two series could become one.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|\\(?=x[0-9a-f]{2})")


class _Gauges(Collector):
    def __init__(self, series: Iterable[Series]) -> None:
        self.series = series

    def collect(self) -> Iterator[Metric]:
        helps = {metric.name: metric.help for metric in METRICS}
        spell: Callable[[str], str] = cache(_spelled)
        for name, group in groupby(self.series, key=lambda each: each.name):
            family = Metric(name, helps[name], "gauge")
            for each in group:
                labels = {label: spell(value) for label, value in each.labels.items()}
                family.add_sample(name, labels, each.value)
            yield family


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    yield "metrics.prom", exposition(report.metrics.series)


def exposition(series: Iterable[Series]) -> bytes:
    """Render series that are sorted by name."""
    text: bytes = generate_latest(_Gauges(series))  # type: ignore[no-untyped-call]
    return text


def _spelled(value: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"\\x{ord(found[0]):02x}", value)
