"""The section that sets each version in use beside the latest."""

from collections.abc import Iterator

from scanner.analysis.explain.groups import behind_by_version
from scanner.analysis.explain.model import InUse, RepoExplanation
from scanner.output.formats.document import Bullets, DocumentBlock, Heading, Item, Span, code
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import more
from scanner.output.parts.versions import NO_RELEASES, latest


def versions_in_use(repo: RepoExplanation, limit: int | None) -> Iterator[DocumentBlock]:
    if repo.releases_at is None and repo.score is not None:
        yield Heading("Versions in use")
        yield NO_RELEASES
    if groups := behind_by_version(repo.versions):
        behind = sum(group[0].standing.behind > 0 for group in groups)
        yield Heading(f"Versions in use: {behind:,} of {len(groups):,} behind")
        yield Bullets([_item(group) for group in groups[:limit]])
        yield from more(len(groups) - len(groups[:limit]), "version")


def _item(uses: list[InUse]) -> Item:
    first, standing = uses[0], uses[0].standing
    count = plural(len(uses), "call" if first.kind == "module" else "directory")
    lag = f"{plural(standing.behind, 'minor release')} behind"
    verdict = Span(lag, "warning" if standing.is_major_behind else "plain")
    note: tuple[str | Span, ...]
    note = (code(standing.in_use), f" in {count}; latest ", *latest(standing))
    return Item(code(first.address), [(*note, ", ", verdict) if standing.behind else note])
