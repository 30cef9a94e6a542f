"""Answers as JSON."""

import io

import msgspec

from scanner.analysis.metrics import MetricsReport


def indented(answer: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(answer), indent=2) + b"\n"


def metrics_json(report: MetricsReport) -> bytes:
    """Give each series one line, which keeps a large file small, and easy to search and diff."""
    encode = msgspec.json.Encoder().encode
    before, after = indented(msgspec.structs.replace(report, series=[])).rsplit(b"[]", 1)
    out = io.BytesIO()
    out.write(before + b"[")
    for index, series in enumerate(report.series):
        out.write((b",\n    " if index else b"\n    ") + encode(series))
    out.write((b"\n  ]" if report.series else b"]") + after)
    return out.getvalue()
