"""The values of a repo's instances that a house rule can't see, being unknown or sensitive."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from scanner.facts.values import StoredInstance

ReadInstances = Callable[[Path], Iterable[StoredInstance]]
ValuePath = tuple[str | int, ...]


def subject_of(environment: str | None, address: str | None) -> str:
    return ":".join(filter(None, (environment, address)))


class HiddenValues:
    """Reads a repo's instances file only when asked about it, since few ever are."""

    def __init__(self, read: ReadInstances) -> None:
        self._read = read
        self._by_file: dict[Path, dict[tuple[str, str], set[ValuePath]]] = {}

    def named_by(self, sql: str, file: Path, root: str, subject: str) -> set[ValuePath]:
        """Give one instance's hidden values, in just the arguments that `sql` mentions."""
        if file not in self._by_file:
            self._by_file[file] = {
                (each.module, subject_of(each.environment, each.address)): paths
                for each in self._read(file)
                if (paths := _hidden_in(each))
            }
        words = set(re.findall(r"\w+", sql))
        return {path for path in self._by_file[file].get((root, subject), ()) if path[0] in words}


def _hidden_in(instance: StoredInstance) -> set[ValuePath]:
    paths = {*_marked(instance.unknown, ()), *_marked(instance.sensitive, ())}
    if instance.tags is not None:
        paths.update(("tags", key) for key, value in instance.tags.items() if value is None)
        if not instance.all_tags_known:
            paths.add(("tags",))
    return paths


def _marked(mask: Any, path: ValuePath) -> Iterator[ValuePath]:
    if mask is True:
        yield path
    elif isinstance(mask, dict | list):
        for step, inner in mask.items() if isinstance(mask, dict) else enumerate(mask):
            yield from _marked(inner, (*path, step))
