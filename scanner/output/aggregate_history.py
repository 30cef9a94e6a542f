"""The line that `aggregate --history` prints."""

from datetime import date
from pathlib import Path

from scanner.analysis.org.history import History
from scanner.output.formats.document import Paragraph, code
from scanner.output.formats.text import plural


def recorded_line(path: Path, history: History, day: date, is_replacement: bool) -> Paragraph:
    done = f"Replaced the entry for {day} in " if is_replacement else f"Added {day} to "
    return Paragraph((done, code(str(path)), f", which holds {plural(len(history.days), 'day')}."))
