"""A version in use beside the latest, in words."""

from scanner.analysis.snapshots.release_history import Standing
from scanner.output.formats.document import Paragraph, Span, Text, code, dim

STANDING_HEADERS = ("In use", "Latest", "Behind")
NO_RELEASES = Paragraph(
    (dim("Latest versions are unknown: "), code("tffacts releases"), dim(" looks them up."))
)


def standing_cells(standing: Standing) -> tuple[Text, Text, Text]:
    behind = Span(f"{standing.behind:,}", "warning" if standing.is_major_behind else "plain")
    return code(standing.in_use), latest(standing), behind


def latest(standing: Standing) -> tuple[Span, ...]:
    return code(standing.latest), *([dim(" (stale)")] if standing.is_stale else [])
