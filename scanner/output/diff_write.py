"""What `diff --write` wrote."""

from collections.abc import Iterator, Sequence

from scanner.analysis.changes.report import Written
from scanner.output.formats.document import Code, DocumentBlock, Paragraph, code, dim
from scanner.output.formats.text import plural

_MOST_BLOCKS = 5


def written_blocks(written: Sequence[Written], show_all: bool) -> Iterator[DocumentBlock]:
    if not written:
        yield Paragraph("Nothing was written.")
        return
    for each in written:
        count = plural(len(each.blocks), "moved block")
        yield Paragraph((f"Wrote {count} to ", code(each.file), ":"))
        shown = each.blocks if show_all else each.blocks[:_MOST_BLOCKS]
        yield Code("\n\n".join(shown), "hcl")
        if hidden := len(each.blocks) - len(shown):
            yield Paragraph(dim(f"And {hidden:,} more."))
    yield Paragraph("With these blocks added, the report is:")
