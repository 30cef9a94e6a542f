"""Terragrunt's functions. Any that is not here, such as `get_env` or `run_cmd`, is unknown."""

import re
from collections.abc import Callable
from functools import partial
from typing import Protocol, cast

from scanner.configuration import constants
from scanner.configuration.constants import AS_GIVEN, UNKNOWN, known_text
from scanner.expansion.terragrunt.paths import ROOT, absolute, as_value, relative, spelled
from scanner.expansion.terragrunt.unresolved import Unresolved, needed
from scanner.lang.calling import call, function
from scanner.lang.errors import Invalid
from scanner.lang.scope import Scope
from scanner.lang.values import Items, Tuple, Unknown, Value, summary_of

FUNCTIONS = dict(constants.FUNCTIONS)

_STEPS_TO_SPELL = 20
_OTHER_VERB = re.compile(r"%[^sdv]")


class Place(Protocol):
    """The file that a function is called in."""

    directory: str

    def unit_directory(self) -> str: ...
    def repo_root(self) -> str: ...
    def include_directory(self, label: str) -> str: ...
    def find_above(self, name: str) -> str | None: ...
    def read(self, path: str) -> "Value | None": ...


def _declare(name: str, least: int, most: int, body: Callable[..., Value]) -> None:
    """`body` takes the `Place`, and then the arguments as they are."""

    @function(name, rest=AS_GIVEN, takes_scope=True, never_null=False, table=FUNCTIONS)
    def run(scope: Scope, *arguments: Value) -> Value:
        if not least <= len(arguments) <= most:
            return UNKNOWN
        try:
            return body(cast(Place, scope.environment), *arguments)
        except Unresolved:
            return UNKNOWN


def _find_in_parent_folders(place: Place, name: Value = "", *fallback: Value) -> Value:
    if found := place.find_above(needed(known_text(name))):
        return absolute(found)
    if not fallback:
        raise Invalid("no directory above has that file")
    return fallback[0]


def _read_terragrunt_config(place: Place, path: Value, *default: Value) -> Value:
    if (found := place.read(needed(spelled(path)))) is not None:
        return found
    if not default:
        raise Invalid("there is no such file")
    return default[0]


def _get_parent_terragrunt_dir(place: Place, label: Value = "") -> Value:
    return absolute(place.include_directory(needed(known_text(label))))


def _path_relative_to_include(place: Place, label: Value = "") -> Value:
    return relative(place.directory, place.include_directory(needed(known_text(label))))


def _path_relative_from_include(place: Place, label: Value = "") -> Value:
    return relative(place.include_directory(needed(known_text(label))), place.directory)


_declare("find_in_parent_folders", 0, 2, _find_in_parent_folders)
_declare("read_terragrunt_config", 1, 2, _read_terragrunt_config)
_declare("get_terragrunt_dir", 0, 0, lambda at: absolute(at.directory))
_declare("get_original_terragrunt_dir", 0, 0, lambda at: absolute(at.unit_directory()))
_declare("get_repo_root", 0, 0, lambda at: absolute(at.repo_root()))
_declare("get_path_from_repo_root", 0, 0, lambda at: relative(at.directory, at.repo_root()))
_declare("get_path_to_repo_root", 0, 0, lambda at: relative(at.repo_root(), at.directory))
_declare("get_parent_terragrunt_dir", 0, 1, _get_parent_terragrunt_dir)
_declare("path_relative_to_include", 0, 1, _path_relative_to_include)
_declare("path_relative_from_include", 0, 1, _path_relative_from_include)


def _has_root(value: Value) -> bool:
    return isinstance(value, str) and ROOT in value


def _cuts_at_root(arguments: list[Value], result: str) -> bool:
    return _has_root(arguments[0]) == _has_root(arguments[1])


# Built-in functions that can work on a spelled path, each with a test of its arguments and result:
# would the answer be the same wherever the repo is?
_ON_PATHS: dict[str, Callable[[list[Value], str], bool]] = {
    "basename": lambda arguments, result: True,
    "dirname": lambda arguments, result: _has_root(result),
    "format": lambda arguments, result: not _OTHER_VERB.search(str(arguments[0])),
    "join": lambda arguments, result: True,
    "replace": _cuts_at_root,
    "trimprefix": _cuts_at_root,
}


def _on_paths(name: str, scope: Scope, *given: Value) -> Value:
    built_in = constants.FUNCTIONS[name]
    plain = call(built_in, given, scope.budget, scope)
    if not isinstance(plain, Unknown):
        return plain
    scope.budget.spend(_STEPS_TO_SPELL * summary_of(Tuple(given)).size)
    arguments = list(map(_spell, given))
    try:
        result = call(built_in, arguments, scope.budget, scope)
    except Invalid:
        return plain
    is_sure = isinstance(result, str) and _ON_PATHS[name](arguments, result)
    return as_value(str(result)) if is_sure else plain


def _spell(value: Value) -> Value:
    if isinstance(value, Items):
        return Tuple(map(_spell, value))
    return (spelled(value) or value) if isinstance(value, Unknown) else value


for _name in _ON_PATHS:
    function(_name, rest=AS_GIVEN, takes_scope=True, table=FUNCTIONS)(partial(_on_paths, _name))
