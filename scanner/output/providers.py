"""Plain lines about a `providers` run: what was recorded, and what needs the user's care."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.facts.provider_schemas import ProviderSchema
from scanner.output.formats.text import plural, printable


class ProvidersSummary(NamedTuple):
    path: Path
    recorded: Sequence[ProviderSchema]
    failures: Sequence[str]
    unused_flags: Sequence[str]


def warnings(summary: ProvidersSummary) -> Iterator[str]:
    yield from map(printable, summary.failures)
    if unknown := [each.address for each in summary.recorded if not each.version]:
        yield "\n".join(
            [
                f"Only 'bundle' can use {plural(len(unknown), 'schema')} of unknown version.",
                "Put .terraform.lock.hcl beside the file, or run again with:",
                *(f"  --as {address}@VERSION" for address in unknown),
            ]
        )
    for flag in summary.unused_flags if summary.recorded else ():
        yield (
            f"--as {flag} was not used.\n"
            "No schema is of that provider, or a path or lock file already gave its version."
        )


def summary_lines(summary: ProvidersSummary) -> Iterator[str]:
    for each in summary.recorded:
        name = f"{each.address.removeprefix('registry.terraform.io/')} {each.version}".strip()
        resources = plural(len(each.resources), "resource type")
        yield printable(f"{name}: {resources}, {plural(len(each.data_sources), 'data source')}")
    if summary.recorded:
        yield printable(f"Wrote {summary.path}.")
