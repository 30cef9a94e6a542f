"""Where `aggregate` can send a report. Each sink is the module of its name, with one `emit`.

`--help` reads this list, so a sink's module and all that it needs are loaded only when it runs.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from scanner.analysis.org.model import OrgReport
    from scanner.config.model import Config


class Sink(NamedTuple):
    name: str
    writes: str
    """Its row in docs/dashboards.md."""
    needs_tables: bool = False
    needs_inventory: bool = False
    stale: str | None = None
    """A glob under `--out` of files that an earlier run may have written. See `wrote`."""
    url_key: str | None = None
    """The config key that says where it pushes to."""
    warns: bool = False

    def emit(
        self, report: "OrgReport", config: "Config"
    ) -> Iterator[tuple[str, bytes | Iterator[bytes]]]:
        """Give each path under `--out` and its content, or push. Raises `IncompleteError`."""
        yield from import_module(f"{__name__}.{self.name}").emit(report, config)

    def warnings(self, report: "OrgReport") -> Iterator[str]:
        if self.warns:
            yield from import_module(f"{__name__}.{self.name}").warnings(report)

    def wrote(self, stem: str, content: bytes) -> bool:
        """Whether a file that `stale` matches is this sink's, and not another tool's."""
        from msgspec import DecodeError

        try:
            return bool(import_module(f"{__name__}.{self.name}").wrote(stem, content))
        except (DecodeError, ValueError, RecursionError):
            return False


# The default ones come first.
SINKS = [
    Sink("json", "`metrics.json`"),
    Sink("openmetrics", "`metrics.prom`"),
    Sink("html", "`report.html`, the dashboard", needs_inventory=True),
    Sink("markdown", "`report.md`, within the 1 MiB of a GitHub step summary"),
    Sink("csv", "`tables/NAME.csv`", needs_tables=True),
    Sink("parquet", "`tables/NAME.parquet`", needs_tables=True),
    Sink("sarif", "`sarif/`, one file for each repo", stale="sarif/*__*.sarif", warns=True),
    Sink(
        "codequality",
        "`codequality/`, one report for each repo, for [GitLab](gitlab-ci.md)",
        stale="codequality/*__*.json",
    ),
    Sink("pushgateway", "Nothing: it pushes to a Pushgateway", url_key="sinks.pushgateway.url"),
    Sink("otlp", "Nothing: it pushes to an OpenTelemetry collector", url_key="sinks.otlp.endpoint"),
]
