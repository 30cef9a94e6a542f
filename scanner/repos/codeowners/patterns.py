"""Find the last CODEOWNERS pattern that matches a file, without trying each in turn.

The patterns form a tree of path segments, which is walked once for each directory.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

NO_MATCH = -1
ANY_DEPTH = "**"

_ESCAPE = re.compile(r"\\(.)")
_CLASS = re.compile(r"\[.[^\]]{0,99}+\]")
_WILDCARD = re.compile(rf"[*?]|{_CLASS.pattern}")
_KEY_LENGTH = 32


class Pattern(NamedTuple):
    segments: tuple[str, ...]
    """From the repo root, each `**` or in `fnmatch`'s syntax."""
    matches_file: bool
    matches_directory: bool

    @property
    def matches_everything(self) -> bool:
        return self.segments == (ANY_DEPTH, "*") and self.matches_file


def parse_pattern(text: str) -> Pattern | None:
    """Give None for gitignore syntax that GitHub lacks: negation, ranges and a leading `\\#`."""
    unescaped = _ESCAPE.sub("", text)
    if text.startswith(("!", "\\#")) or any(char in unescaped for char in "[]\\"):
        return None
    names = [name for name in _ESCAPE.sub(_literal, text).split("/") if name]
    if not names:
        return None
    if "/" not in text.rstrip("/"):
        names.insert(0, ANY_DEPTH)
    if names[-1] == ANY_DEPTH:
        names.append("*")
    segments = _segments(names)
    only_directories = text.endswith("/")
    # Unlike in gitignore, `docs/*` stops at the files directly in `docs`.
    return Pattern(segments, not only_directories, only_directories or segments[-1] != "*")


def parse_gitlab_pattern(text: str) -> Pattern | None:
    """Only a leading `/` anchors it, and only a trailing one makes it a directory's."""
    if any(char in _CLASS.sub("", _ESCAPE.sub("", text)) for char in "[\\"):
        return None
    glob = _ESCAPE.sub(_literal, re.sub(r"(?<!\\)\[\^", "[!", text))
    names = [name for name in glob.split("/") if name]
    if not text.startswith("/"):
        names.insert(0, ANY_DEPTH)
    if text.endswith("/"):
        names += [ANY_DEPTH, "*"]
    elif names[-1] == ANY_DEPTH:  # It crosses directories only before a `/`.
        names[-1] = "*"
    return Pattern(_segments(names), matches_file=True, matches_directory=False)


def _segments(names: list[str]) -> tuple[str, ...]:
    pairs = zip(names, ["", *names], strict=False)
    return tuple(name for name, before in pairs if not name == before == ANY_DEPTH)


def _literal(escape: re.Match[str]) -> str:
    return f"[{escape[1]}]" if escape[1] in "*?[" else escape[1]


class _Node:
    """The patterns that share their first `depth` segments. Children are made on first use."""

    def __init__(self, depth: int, repeats: bool = False) -> None:
        self.depth = depth
        self.repeats = repeats
        self.last_for_file = NO_MATCH
        self.last_for_directory = NO_MATCH
        self._longer: list[tuple[int, Pattern]] = []

    def add(self, number: int, pattern: Pattern) -> None:
        if len(pattern.segments) > self.depth:
            self._longer.append((number, pattern))
            return
        if pattern.matches_file:
            self.last_for_file = number
        if pattern.matches_directory:
            self.last_for_directory = number

    @cached_property
    def children(self) -> dict[str, "_Node"]:
        children: dict[str, _Node] = {}
        for number, pattern in self._longer:
            segment = pattern.segments[self.depth]
            if segment not in children:
                children[segment] = _Node(self.depth + 1, repeats=segment == ANY_DEPTH)
            children[segment].add(number, pattern)
        return children

    @cached_property
    def _globs(self) -> dict[str, list[tuple[str, int]]]:
        """Segments with wildcards, by a run of text that every name they match must hold.

        Each comes with the length of its shortest match, so that a huge one is never compiled.
        """
        globs = defaultdict(list)
        for segment in self.children:
            runs = _WILDCARD.split(segment)
            if len(runs) > 1 and segment != ANY_DEPTH:
                shortest = len(_CLASS.sub("?", segment).replace("*", ""))
                globs[max(runs, key=len)[-_KEY_LENGTH:]].append((segment, shortest))
        return globs

    @cached_property
    def _key_lengths(self) -> set[int]:
        return set(map(len, self._globs))

    def step(self, name: str) -> Iterator["_Node"]:
        if self.repeats:
            yield self
        if name in self.children and not _WILDCARD.search(name):
            yield self.children[name]
        if not self._globs:
            return
        runs = {name[at : at + size] for size in self._key_lengths for at in range(len(name))}
        for run in runs:
            for glob, shortest in self._globs.get(run, ()):
                if shortest <= len(name) and fnmatchcase(name, glob):
                    yield self.children[glob]


class _Position(NamedTuple):
    """Where the patterns stand inside one directory."""

    nodes: set[_Node]
    last: int
    """The last pattern that matched this directory or one above it."""


class PatternSet:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        root = _Node(0)
        for number, pattern in enumerate(patterns):
            root.add(number, pattern)
        self._positions = {"": _Position(_with_skips({root}), NO_MATCH)}

    def last_match(self, file_path: str) -> int:
        """Give the place of the last pattern that matches, or `NO_MATCH`."""
        *directories, name = [name for name in file_path.split("/") if name != "."] or ["."]
        path = ""
        position = self._positions[path]
        for directory in directories:
            if not position.nodes:
                return position.last
            path = f"{path}/{directory}"
            if path not in self._positions:
                self._positions[path] = _enter(position, directory)
            position = self._positions[path]
        return max([position.last, *(node.last_for_file for node in _step(position, name))])


def _enter(position: _Position, directory: str) -> _Position:
    nodes = _step(position, directory)
    last = max([position.last, *(node.last_for_directory for node in nodes)])
    return _Position(_with_skips(nodes), last)


def _step(position: _Position, name: str) -> set[_Node]:
    return {reached for node in position.nodes for reached in node.step(name)}


def _with_skips(nodes: set[_Node]) -> set[_Node]:
    """`**` also matches no directory at all."""
    return nodes | {node.children[ANY_DEPTH] for node in nodes if ANY_DEPTH in node.children}
