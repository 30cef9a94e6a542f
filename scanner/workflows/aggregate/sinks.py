"""Choose the sinks of a run, and write what each gives."""

import contextlib
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.files.writing import write_atomic
from scanner.network.origins import origin
from scanner.output.sinks import SINKS, Sink
from scanner.suggestions import similar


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
    meant = similar(name, by_name)
    guess = f" Did you mean {meant[0]}?" if meant else ""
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


def deliver(sink: Sink, report: OrgReport, out: Path, config: Config) -> list[Path]:
    """Run one sink, and give the files that it wrote."""
    written = []
    for name, content in sink.emit(report, config):
        write_atomic(out / name, content)
        written.append(out / name)
    if sink.stale and not report.skipped:  # A skipped repo is not gone.
        for path in set(out.glob(sink.stale)).difference(written):
            with contextlib.suppress(OSError):
                if path.is_file() and sink.wrote(path.stem, path.read_bytes()):
                    path.unlink()
    return written
