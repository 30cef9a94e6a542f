"""metrics.json, with one line for each series: small, and easy to search and diff."""

import io
from collections.abc import Iterator

import msgspec

from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.output.formats.json_files import indented


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    metrics = report.metrics
    encode = msgspec.json.Encoder().encode
    frame = indented(msgspec.structs.replace(metrics, series=[]))
    before, opening, after = frame.partition(b'\n  "series": [')
    out = io.BytesIO()
    out.write(before + opening)
    for index, series in enumerate(metrics.series):
        out.write((b",\n    " if index else b"\n    ") + encode(series))
    out.write((b"\n  " if metrics.series else b"") + after)
    yield "metrics.json", out.getvalue()
