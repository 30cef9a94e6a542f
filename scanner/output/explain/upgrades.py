"""The section that says what a newer provider would take away."""

from collections.abc import Iterator, Sequence

from scanner.analysis.explain.model import GoneType, Upgrade
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Span,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import more, place


def provider_upgrades(upgrades: Sequence[Upgrade], limit: int | None) -> Iterator[DocumentBlock]:
    if upgrades:
        yield Heading("Provider upgrades")
    for upgrade in upgrades:
        name, gone = code(f"{upgrade.provider} {upgrade.version}"), upgrade.gone
        command = code(f"tffacts impact {upgrade.provider} --to {upgrade.version}")
        unchecked = "Arguments and attributes were not checked: run ", command, "."
        if not gone:
            yield Paragraph((name, " removes no type in use. ", *unchecked))
            continue
        loss = Span(f"removes {plural(len(gone), 'type')} in use", "warning")
        yield Paragraph((name, " ", loss, ":"))
        yield Bullets([_item(each) for each in gone[:limit]])
        yield from more(len(gone) - len(gone[:limit]), "type")
        yield Paragraph(unchecked)


def _item(gone: GoneType) -> Item:
    counts = f": {plural(gone.blocks, 'block')} in {plural(gone.modules, 'module')}"
    return Item((code(gone.type), counts), [dim(place(gone))])
