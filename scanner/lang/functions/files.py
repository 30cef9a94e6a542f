"""Paths, and the functions that read one file. The environment does the reading."""

import posixpath

from scanner.lang.calling import function
from scanner.lang.errors import Invalid
from scanner.lang.functions.encodings import base64_text, utf8_text
from scanner.lang.scope import Scope
from scanner.lang.types import BOOL, STRING
from scanner.lang.values import Cause

STEPS_PER_LOOKUP = 20


def cleaned(path: str) -> str:
    """POSIX keeps two slashes at the start of a path, and Go doesn't."""
    return posixpath.normpath(path).replace("//", "/")


@function("basename", STRING, returns=STRING)
def basename(path: str) -> str:
    return posixpath.basename(path.rstrip("/")) or ("/" if path else ".")


@function("dirname", STRING, returns=STRING)
def dirname(path: str) -> str:
    return cleaned(posixpath.dirname(path))


@function("abspath", STRING, returns=STRING, takes_scope=True)
def abspath(scope: Scope, path: str) -> str | Cause:
    return cleaned(path) if path.startswith("/") else scope.environment.files.absolute(path)


@function("pathexpand", STRING, returns=STRING)
def pathexpand(path: str) -> str | Cause:
    if path.startswith("~"):
        if path[1:2] not in ("", "/", "\\"):
            raise Invalid("~ can't stand for the home of another user")
        return Cause("outside", "pathexpand()", "which depends on the user's home", is_typed=True)
    return path


@function("fileexists", STRING, returns=BOOL, takes_scope=True)
def fileexists(scope: Scope, path: str) -> bool | Cause:
    scope.budget.spend(STEPS_PER_LOOKUP)
    return scope.environment.files.exists(path)


@function("file", STRING, returns=STRING, takes_scope=True)
def file(scope: Scope, path: str) -> str | Cause:
    data = _read(scope, path)
    return data if isinstance(data, Cause) else utf8_text(data, "the file")


@function("filebase64", STRING, returns=STRING, takes_scope=True)
def filebase64(scope: Scope, path: str) -> str | Cause:
    data = _read(scope, path)
    return data if isinstance(data, Cause) else base64_text(data)


def _read(scope: Scope, path: str) -> bytes | Cause:
    scope.budget.spend(STEPS_PER_LOOKUP)
    data = scope.environment.files.read(path)
    if not isinstance(data, Cause):
        scope.budget.spend_on_text(len(data))
    return data
