"""Terragrunt's functions. Any that is not here, such as `run_cmd`, is unknown."""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import Protocol, cast

from scanner.expansion.terragrunt.merging import shallow_merge
from scanner.expansion.terragrunt.paths import ROOT, absolute, as_value, in_repo, relative, spelled
from scanner.expansion.terragrunt.unresolved import Unresolved, needed
from scanner.lang.calling import call, function
from scanner.lang.collections import list_of
from scanner.lang.errors import Invalid
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, STRING, Type
from scanner.lang.unknowns import unknown_from
from scanner.lang.values import Cause, Items, Members, Tuple, Unknown, Value, summary_of
from scanner.loader import constants
from scanner.loader.constants import AS_GIVEN, known_text

FUNCTIONS = dict(constants.FUNCTIONS)

_STEPS_TO_SPELL = 20
_OTHER_VERB = re.compile(r"%[^sdv]")
_COMMANDS = {
    "input": ("apply", "import", "init", "plan", "refresh"),
    "locking": ("apply", "destroy", "import", "plan", "refresh", "taint", "untaint"),
    "parallelism": ("apply", "plan", "destroy"),
    "vars": ("apply", "console", "destroy", "import", "plan", "push", "refresh"),
}


class CallingFile(Protocol):
    """The file that a function is called in."""

    directory: str
    file_directory: str

    def unit_directory(self) -> str: ...
    def repo_root(self) -> str: ...
    def include_directory(self, label: str) -> str: ...
    def find_above(self, name: str) -> str | None: ...
    def read(self, path: str) -> "Value | None": ...
    def content(self, path: Value) -> bytes | Cause: ...


def unknown_call(name: str, arguments: Sequence[Value], why: str, type: Type = ANY) -> Value:
    """The arguments stay in its origin, so that a change to one can be seen."""
    cause = Unknown(ANY, Cause("outside", f"{name}()", why))
    return unknown_from(name, cause, *arguments, type=type, not_null=type != ANY)


def _declare(name: str, least: int, most: int, body: Callable[..., Value]) -> None:
    """`body` takes the `CallingFile`, and then the arguments as they are."""

    @function(name, rest=AS_GIVEN, takes_scope=True, never_null=False, table=FUNCTIONS)
    def run(scope: Scope, *arguments: Value) -> Value:
        if least <= len(arguments) <= most:
            with suppress(Unresolved):
                return body(cast(CallingFile, scope.environment), *arguments)
        return unknown_call(name, arguments, "whose answer is not in the repo")


def _find_in_parent_folders(place: CallingFile, name: Value = "", *fallback: Value) -> Value:
    if found := place.find_above(needed(known_text(name))):
        return absolute(found)
    if not fallback:
        raise Invalid("no directory above has that file")
    return fallback[0]


def _read_terragrunt_config(place: CallingFile, path: Value, *default: Value) -> Value:
    if (found := place.read(needed(spelled(path)))) is not None:
        return found
    if not default:
        raise Invalid("there is no such file")
    return default[0]


def _get_parent_terragrunt_dir(place: CallingFile, label: Value = "") -> Value:
    return absolute(place.include_directory(needed(known_text(label))))


def _path_relative_to_include(place: CallingFile, label: Value = "") -> Value:
    return relative(place.directory, place.include_directory(needed(known_text(label))))


def _path_relative_from_include(place: CallingFile, label: Value = "") -> Value:
    return relative(place.include_directory(needed(known_text(label))), place.directory)


def _get_env(place: CallingFile, *arguments: Value) -> Value:
    return unknown_call("get_env", arguments, "which depends on the environment", STRING)


def _sops_decrypt_file(place: CallingFile, path: Value) -> Value:
    """A digest of the encrypted file is part of the origin, so that a new secret is a change."""
    digest = ""
    with suppress(Invalid, Unresolved):
        if isinstance(content := place.content(path), bytes):
            digest = hashlib.sha256(content).hexdigest()
    return unknown_call("sops_decrypt_file", (path, digest), "which needs a decryption key", STRING)


def _mark_as_read(place: CallingFile, path: Value) -> Value:
    with suppress(Invalid, Unresolved):
        place.content(path)
    return path


def _commands(*names: str) -> Callable[[CallingFile], Value]:
    return lambda _: list_of(list(names), STRING)


_declare("get_env", 1, 2, _get_env)
_declare("sops_decrypt_file", 1, 1, _sops_decrypt_file)
_declare("mark_as_read", 1, 1, _mark_as_read)
for _need, _names in _COMMANDS.items():
    _declare(f"get_terraform_commands_that_need_{_need}", 0, 0, _commands(*_names))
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


@function("read_tfvars_file", AS_GIVEN, takes_scope=True, table=FUNCTIONS)
def _read_tfvars_file(scope: Scope, path: Value) -> "Value | Cause":
    try:
        content = cast(CallingFile, scope.environment).content(path)
    except Unresolved:
        return unknown_call("read_tfvars_file", [path], "whose answer is not in the repo")
    if isinstance(content, Cause):
        return content
    text = content.decode("utf-8-sig", errors="replace")
    if needed(spelled(path)).endswith("json"):
        return text
    values = call(FUNCTIONS["provider::terraform::decode_tfvars"], [text], scope.budget, scope)
    return call(FUNCTIONS["jsonencode"], [values], scope.budget, scope)


@function("merge", rest=AS_GIVEN, takes_scope=True, table=FUNCTIONS)
def _merge(scope: Scope, *given: Value) -> Value:
    """In a real run no argument is unknown, so what comes after an unknown one is certain."""
    merged = call(constants.FUNCTIONS["merge"], given, scope.budget, scope)
    if isinstance(merged, Unknown) and all(isinstance(each, Members | Unknown) for each in given):
        scope.budget.spend(len(given) * summary_of(Tuple(given)).size)
        return reduce(shallow_merge, given)
    return merged


def _on_file(name: str, scope: Scope, *given: Value) -> Value:
    """A built-in function starts at the file that calls it, even if that file is included."""
    path = spelled(given[0]) if given and isinstance(given[0], Unknown) else None
    if path is not None:
        directory = cast(CallingFile, scope.environment).file_directory
        with suppress(Unresolved):
            given = (relative(in_repo(path, directory), directory), *given[1:])
    return call(constants.FUNCTIONS[name], given, scope.budget, scope)


for _name in FUNCTIONS:
    if _name.startswith("file") or _name == "templatefile":
        _body = partial(_on_file, _name)
        function(_name, rest=AS_GIVEN, takes_scope=True, never_null=False, table=FUNCTIONS)(_body)


def _has_root(value: Value) -> bool:
    return isinstance(value, str) and ROOT in value


def _cuts_at_root(arguments: list[Value], result: str) -> bool:
    return _has_root(arguments[0]) == _has_root(arguments[1])


# Built-in functions that can work on a spelled path, each with a test of its arguments and result:
# would the answer be the same wherever the repo is?
_ON_PATHS: dict[str, Callable[[list[Value], str], bool]] = {
    "abspath": lambda arguments, result: _has_root(result),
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
