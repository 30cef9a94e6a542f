"""Push every series to an OpenTelemetry collector, as OTLP/HTTP JSON."""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

import msgspec

from scanner import __version__
from scanner.analysis.metrics.definitions import METRICS
from scanner.analysis.metrics.series import Series
from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.errors import IncompleteError
from scanner.output.sinks.pushing import Receiver, with_path

# With its envelope, a request stays under 1 MiB, where proxies such as nginx refuse by default.
MAX_POINT_BYTES = 1_000_000

_HEADER_VARIABLES = ("OTEL_EXPORTER_OTLP_METRICS_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS")
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+=[\t -~]*", re.ASCII)

# A metric's name, and one of its data points as JSON.
_Point = tuple[str, msgspec.Raw]


class _PartialSuccess(msgspec.Struct, frozen=True, rename="camel"):
    rejected_data_points: int = 0
    error_message: str = ""


class _Answer(msgspec.Struct, frozen=True, rename="camel"):
    partial_success: _PartialSuccess | None = None


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    url = with_path(config.sinks.otlp.endpoint, "/v1/metrics")
    receiver = Receiver("sinks.otlp.endpoint", url, _headers())
    nanoseconds = int(datetime.fromisoformat(report.generated_at).timestamp()) * 10**9
    for batch in _batches(_point(series, nanoseconds) for series in report.metrics.series):
        partial = _partial_success(receiver.push("POST", "application/json", _request(batch)))
        if rejected := partial.rejected_data_points:
            raise receiver.refusal(f"rejected {rejected:,} of the series", partial.error_message)
    yield from ()


def _headers() -> dict[str, str]:
    """Read `name=value,name=value`, percent-encoded, as OpenTelemetry's own exporters do."""
    variable = next((name for name in _HEADER_VARIABLES if os.environ.get(name)), None)
    if variable is None:
        return {}
    pairs = [pair.partition("=") for pair in os.environ[variable].split(",") if pair.strip()]
    entries = [(name.strip(), sign, unquote(value).strip()) for name, sign, value in pairs]
    if not all(_HEADER.fullmatch("".join(entry)) for entry in entries):
        raise IncompleteError(f"{variable} is not valid. Give name=value,name=value in ASCII.")
    return {name: value for name, _, value in entries}


def _attributes(labels: dict[str, str]) -> list[object]:
    return [{"key": key, "value": {"stringValue": value}} for key, value in labels.items()]


def _point(series: Series, nanoseconds: int) -> _Point:
    point = {
        "attributes": _attributes(series.labels),
        "timeUnixNano": str(nanoseconds),
        "asDouble": series.value,
    }
    return series.name, msgspec.Raw(msgspec.json.encode(point))


def _batches(points: Iterable[_Point]) -> Iterator[list[_Point]]:
    batch: list[_Point] = []
    size = 0
    for name, point in points:
        if batch and size + len(point) > MAX_POINT_BYTES:
            yield batch
            batch, size = [], 0
        batch.append((name, point))
        size += len(point) + len(",")
    if batch:
        yield batch


def _request(batch: list[_Point]) -> bytes:
    helps = {metric.name: metric.help for metric in METRICS}
    metrics = [
        {"name": name, "description": helps[name], "gauge": {"dataPoints": [p for _, p in points]}}
        for name, points in groupby(batch, key=itemgetter(0))
    ]
    resource = {"attributes": _attributes({"service.name": "tffacts"})}
    scoped = {"scope": {"name": "tffacts", "version": __version__}, "metrics": metrics}
    return msgspec.json.encode(
        {"resourceMetrics": [{"resource": resource, "scopeMetrics": [scoped]}]}
    )


def _partial_success(body: bytes) -> _PartialSuccess:
    try:
        # Not strict, since OTLP writes 64-bit integers as strings.
        answer = msgspec.json.decode(body, type=_Answer, strict=False)
    except (ValueError, RecursionError):  # Some receivers answer a success with no JSON.
        return _PartialSuccess()
    return answer.partial_success or _PartialSuccess()
