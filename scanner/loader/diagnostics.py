"""Collect one module's diagnostics, in order and within the limit per file."""

from collections import defaultdict
from typing import Literal

from scanner.facts.model import Diagnostic
from scanner.hcl.blocks import MAX_PROBLEMS, Block, SourceText


class Diagnostics:
    def __init__(self) -> None:
        self._kept: list[Diagnostic] = []
        self._counts: defaultdict[tuple[str, str], int] = defaultdict(int)

    def add(
        self,
        severity: Literal["error", "warning"],
        summary: str,
        cure: str,
        file: str,
        line: int = 0,
    ) -> None:
        self._counts[file, severity] += 1
        if self._counts[file, severity] <= MAX_PROBLEMS:
            self._kept.append(Diagnostic(severity, summary, cure, file, line))

    def error(self, block: Block, summary: str, cure: str) -> None:
        self.add("error", summary, cure, block.source.name, block.line)

    def warning(self, block: Block, summary: str, cure: str) -> None:
        self.add("warning", summary, cure, block.source.name, block.line)

    def add_syntax_errors(self, source: SourceText) -> None:
        for problem in source.problems:
            self.add("error", problem.summary, problem.detail, source.name, problem.line)

    def in_order(self) -> list[Diagnostic]:
        """Past the limit, warnings go first: they must not crowd out an error."""
        room = {
            file: MAX_PROBLEMS - self._counts.get((file, "error"), 0) for file, _ in self._counts
        }
        listed = []
        for diagnostic in sorted(self._kept, key=lambda found: (found.file, found.line)):
            if diagnostic.severity == "warning":
                room[diagnostic.file] -= 1
                if room[diagnostic.file] < 0:
                    continue
            listed.append(diagnostic)
        return listed
