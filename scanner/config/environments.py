"""One `[[environments]]` entry of the config: its keys, its checks, and which roots it is for."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Any

from msgspec import Meta, Struct

from scanner.config.reader import NAMES_AS_KEYS

ENV = "env"

_PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w-]*)\}")
_CAPTURING_PART = re.compile(rf"([^*?\[{{}}]*){_PLACEHOLDER.pattern}([^*?\[{{}}]*)")
_MOST_NAMES = 500
_MOST_FILES = 50

_Text = Annotated[str, Meta(pattern=r"\S", description="some text in quotes")]
_Name = Annotated[
    str, Meta(pattern=r"\A[^\s/\\]{1,100}\Z", description="a name with no space or slash")
]

_Setting = Annotated[
    str | bool | int | list[Any] | dict[str, Any],
    Meta(description="a string, a whole number, true, false, a list or a table"),
]


class EnvironmentEntry(Struct, frozen=True, kw_only=True):
    repo: _Text = "*"
    roots: _Text
    names: tuple[_Name, ...] = ()
    workspace: str = ""
    var_files: tuple[_Text, ...] = ()
    vars: dict[str, Any] = {}
    backend: Annotated[dict[str, _Setting], NAMES_AS_KEYS] = {}
    backend_files: tuple[_Text, ...] = ()


def check_entries(entries: Sequence[EnvironmentEntry]) -> None:
    for index, entry in enumerate(entries):
        if mistake := next(_mistakes(entry), None):
            raise ValueError(f"environments[{index}].{mistake}")


def _mistakes(entry: EnvironmentEntry) -> Iterator[str]:
    paths = {
        "roots": [entry.roots],
        "var_files": entry.var_files,
        "backend_files": entry.backend_files,
    }
    for key, written in paths.items():
        if any(map(leaves_repo, written)):
            yield f"{key} leaves the repo. Start each path at the top of the repo."
        if any("\\" in path for path in written):
            yield f"{key} has a backslash. Write paths with /."
        if len(written) > _MOST_FILES:
            yield f"{key} has more than {_MOST_FILES} files. Merge some."
    if len(set(entry.names)) < len(entry.names):
        yield "names lists the same name twice. Keep one."
    if len(entry.names) > _MOST_NAMES:
        yield f"names has more than {_MOST_NAMES} names. Give each root only its own."
    if any(re.search("[{}]", p) and not _CAPTURING_PART.fullmatch(p) for p in _parts(entry.roots)):
        yield "roots can have one {name} in each part of the path, with no wildcard beside it."
    try:
        as_json(entry.vars)
        backend = as_json(entry.backend)
    except (ValueError, RecursionError):
        yield "vars or backend holds inf or nan, or is nested too deeply. Change the value."
        return
    given = {*_PLACEHOLDER.findall(entry.roots), *([ENV] if entry.names else [])}
    for key, texts in {**paths, "workspace": [entry.workspace], "backend": [backend]}.items():
        if lacking := set(_PLACEHOLDER.findall(" ".join(texts))) - given:
            name = min(lacking)[:60]
            cure = "Set names, or capture" if name == ENV else "Capture"
            yield (
                f"{key} uses {{{name}}}, which is not defined. "
                f'{cure} it in roots, as in roots = "live/{{{name}}}".'
            )


def leaves_repo(path: str) -> bool:
    return posixpath.normpath(path).split("/")[0] in ("", "..") or path[1:3] == ":/"


def as_json(table: Mapping[str, Any]) -> str:
    """Terraform has no dates, so TOML's become text."""
    return json.dumps(table, allow_nan=False, default=lambda moment: moment.isoformat())


def fill(text: str, values: Mapping[str, str], spell: Callable[[str], str] = str) -> str:
    """Put each value in place of its `{name}`. Other braces stay."""
    return _PLACEHOLDER.sub(lambda at: spell(values[at[1]]) if at[1] in values else at[0], text)


def captures(pattern: str, directory: str) -> dict[str, str] | None:
    """Give what each `{name}` stands for, if the pattern matches the whole path."""
    names = directory.split("/")
    reached: dict[int, dict[str, str]] = {0: {}}  # By how many names the pattern has covered.
    for part in _parts(pattern):
        if part == "**":
            first = min(reached)
            reached = dict.fromkeys(range(first, len(names) + 1), reached[first]) | reached
        else:
            reached = {
                count + 1: after
                for count, before in reached.items()
                if count < len(names) and (after := _step(part, names[count], before)) is not None
            }
        if not reached:
            return None
    return reached.get(len(names))


def _parts(pattern: str) -> list[str]:
    return posixpath.normpath(pattern).split("/")


def _step(part: str, name: str, before: dict[str, str]) -> dict[str, str] | None:
    if not (capturing := _CAPTURING_PART.fullmatch(part)):
        return before if fnmatchcase(name, part) else None
    prefix, key, suffix = capturing.groups()
    value = name[len(prefix) : max(0, len(name) - len(suffix))]
    fits = value not in ("", ".") and prefix + value + suffix == name
    return before | {key: value} if fits and before.get(key, value) == value else None
