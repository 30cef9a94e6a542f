"""The `html` sink: the dashboard, as one file that fetches nothing."""

from collections.abc import Iterator

from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.output.dashboard.data import page_data
from scanner.output.dashboard.page import render
from scanner.output.parts.title import org_title


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    yield "report.html", render(org_title(report), page_data(report, config)).encode()
