"""Where `aggregate` can send a report. Each sink is the module of its name, with one `emit`."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from operator import attrgetter

from msgspec import Struct

from scanner.analysis.org.model import OrgReport
from scanner.config import Config
from scanner.errors import InputError
from scanner.origins import origin


class Sink(Struct, frozen=True):
    name: str
    help: str
    needs_tables: bool = False
    stale: str | None = None
    """A glob under `--out` of files that the sink owns. Those it did not just write are stale."""
    url_key: str | None = None
    """The config key that says where it pushes to."""

    def emit(self, report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
        """Give each path under `--out` and its content, or push. Raises `IncompleteError`."""
        yield from import_module(f"{__name__}.{self.name}").emit(report, config)


SINKS = [
    Sink("json", "metrics.json: every series."),
    Sink("openmetrics", "metrics.prom: every series, as OpenMetrics and Prometheus text."),
    Sink("html", "report.html: the dashboard, one file that fetches nothing."),
    Sink("markdown", "report.md: a summary that fits a GitHub step summary."),
    Sink("csv", "tables/NAME.csv: flat tables for a spreadsheet.", needs_tables=True),
    Sink("parquet", "tables/NAME.parquet: typed tables for a warehouse.", needs_tables=True),
    Sink("sarif", "sarif/ORG__REPO.sarif: findings for code scanning.", stale="sarif/*__*.sarif"),
    Sink("pushgateway", "Push to a Prometheus Pushgateway.", url_key="sinks.pushgateway.url"),
    Sink("otlp", "Push to an OpenTelemetry collector over HTTP.", url_key="sinks.otlp.endpoint"),
]


def find_sinks(names: Iterable[str], config: Config) -> list[Sink]:
    """Give each named sink once, having checked all that can be checked before any work."""
    sinks = [_find(name) for name in dict.fromkeys(names)]
    for sink in sinks:
        if sink.url_key:
            _check_url(sink.name, sink.url_key, attrgetter(sink.url_key)(config))
    return sinks


def _find(name: str) -> Sink:
    by_name = {sink.name: sink for sink in SINKS}
    if name in by_name:
        return by_name[name]
    from difflib import get_close_matches

    nearest = get_close_matches(name[:60].lower(), by_name, n=1)
    guess = f" Did you mean {nearest[0]}?" if nearest else ""
    raise InputError(f"There is no sink {name!r}.{guess} The sinks are {', '.join(by_name)}.")


def _check_url(name: str, key: str, url: str | None) -> None:
    if not url:
        raise InputError(f"The {name} sink needs a URL. Set {key} in a file, and pass --config.")
    from urllib.parse import urlsplit

    # An @ past the host means that a password's / ? or # cut the host short.
    if origin(url) is None or url.count("@") != urlsplit(url).netloc.count("@"):
        raise InputError(
            f"{key} is not a valid URL. Give http://HOST:PORT or https://HOST:PORT, "
            "with any user name and password percent-encoded."
        )
