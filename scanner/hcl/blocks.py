"""What the readers return: blocks that look the same in native syntax and in JSON."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from scanner.hcl.problems import BadSyntax, SyntaxProblem

MAX_PROBLEMS = 20
_MARK_SPACING = 8192


class Computed(NamedTuple):
    """An expression that is no literal, as it was written."""

    text: str


Value: TypeAlias = "str | bool | int | float | Computed | list[Value] | dict[str, Value] | None"


class SourceText:
    """A file's text, and the problems found in it so far."""

    __slots__ = ("_line", "_marks", "_offset", "file_name", "name", "problems", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.file_name = name.rpartition("/")[2]
        self.text = text.replace("\r\n", "\n") if "\r" in text else text
        self.problems: list[SyntaxProblem] = []
        self._marks = [1]
        self._offset, self._line = 0, 1

    def line_at(self, offset: int) -> int:
        """Count on from the last answer, or else from a mark: any order of asking is linear."""
        if not 0 <= offset - self._offset < _MARK_SPACING:
            mark, marks = offset // _MARK_SPACING, self._marks
            while len(marks) <= mark:
                end = len(marks) * _MARK_SPACING
                marks.append(marks[-1] + self.text.count("\n", end - _MARK_SPACING, end))
            self._offset, self._line = mark * _MARK_SPACING, marks[mark]
        self._line += self.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line

    def report(self, error: BadSyntax) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(
                SyntaxProblem(error.summary, error.detail, self.line_at(error.shown_at))
            )


class Block(Protocol):
    """A block, or the body of a whole file."""

    @property
    def type(self) -> str: ...

    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def source(self) -> SourceText: ...

    @property
    def line(self) -> int: ...

    @property
    def arguments(self) -> Collection[str]:
        """Argument names. JSON can't tell arguments from nested blocks, and lists both."""

    @property
    def has_blocks(self) -> bool:
        """Whether it holds blocks that `arguments` doesn't list."""

    def blocks(self, type: str, labels: int = 0) -> Sequence["Block"]:
        """Give the nested blocks of a type. Only JSON needs to be told how many labels it has."""

    def value(self, name: str) -> Value:
        """Decode an argument as far as it is literal. An absent one is None, like `null`."""

    def reference(self, name: str) -> str | None:
        """Give an argument that is an address, bare or in quotes, in its standard spelling."""

    def text_of(self, name: str) -> str:
        """Give an argument as an expression in native syntax."""

    def line_of(self, name: str) -> int: ...

    def comment_after(self, name: str) -> str:
        """Give the comment that follows a quoted argument, if there is one."""
