"""Push every series to a Prometheus Pushgateway."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator

from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.output.sinks.openmetrics import exposition
from scanner.output.sinks.pushing import Receiver, with_path


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    gateway = config.sinks.pushgateway
    receiver = Receiver("sinks.pushgateway.url", with_path(gateway.url, _group_path(gateway.job)))
    # PUT replaces the job's whole group. POST would keep each metric that now has no series.
    receiver.push("PUT", "text/plain; version=0.0.4", exposition(report.metrics.series))
    yield from ()


def _group_path(job: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_-]+", job):
        return f"/metrics/job/{job}"
    return f"/metrics/job@base64/{urlsafe_b64encode(job.encode()).decode() or '='}"
