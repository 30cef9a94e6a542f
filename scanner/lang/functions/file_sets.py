"""`fileset`, and the patterns that it takes: `*`, `**`, `?`, `[a-z]` and `{a,b}`."""

import contextlib
import posixpath
import re
from collections.abc import Iterator
from typing import TypeAlias

from scanner.hcl.parser.templates import normalized
from scanner.lang.budget import Budget
from scanner.lang.calling import function
from scanner.lang.collections import set_of
from scanner.lang.errors import Invalid, Unsure
from scanner.lang.functions.files import STEPS_PER_LOOKUP, cleaned
from scanner.lang.scope import Scope
from scanner.lang.types import STRING, set_type
from scanner.lang.values import Cause, Value

_Token: TypeAlias = "re.Pattern[str] | list[list[_Token]] | None"
"""Text of a fixed length, the choices between braces, or None for a star."""

_SIGNS = re.compile(r"[*?\[{\\]").search
# One member of a class, such as `a` or `a-z`.
_MEMBER = r"([^\]\\-])(?:-([^\]\\-]))?"
# One part of a glob: `**`, `{a,b}`, `[^a-z]`, `?`, `\*` or `plain/text`.
_TOKEN = rf"(\*\*?)(?!\*)|\{{([^{{}}\\]*)\}}|\[(\^?+)((?:{_MEMBER})+)\]|(\?)|\\(.)|([^*?\[{{\\]+)"
_STEPS_PER_SIGN = 50


@function("fileset", STRING, STRING, returns=set_type(STRING), takes_scope=True)
def fileset(scope: Scope, directory: str, pattern: str) -> "Value | Cause":
    scope.budget.spend(8 * (len(directory) + len(pattern)))
    whole = cleaned(f"{directory or '.'}/{pattern}")
    # `relpath` would ask for the working directory, so give both paths a root that is deep enough.
    root = "/" + "\0/" * f"{directory}/{pattern}".count("..")
    names = []
    for path in _search(scope, whole):
        if isinstance(path, Cause):
            return path
        scope.budget.spend(STEPS_PER_LOOKUP + len(root) + len(path) // 8)
        name = posixpath.relpath(posixpath.join(root, path), posixpath.join(root, directory))
        names.append(normalized(name))
    return set_of(names, STRING)


def _search(scope: Scope, pattern: str) -> Iterator[str | Cause]:
    files, budget = scope.environment.files, scope.budget
    parts = pattern.removeprefix("/").split("/")
    globs = [_tokens(part, budget) if _SIGNS(part) else None for part in parts]
    pending, seen = [("/" if pattern.startswith("/") else "", 0)], set()
    while pending:
        if (place := pending.pop()) in seen:
            continue
        seen.add(place)
        path, index = place
        budget.spend(STEPS_PER_LOOKUP + len(path) // 8)
        if index == len(parts):
            with contextlib.suppress(Invalid):  # A directory is no match, and no error.
                if exists := files.exists(path):
                    yield exists if isinstance(exists, Cause) else path
        elif globs[index] is None:
            pending.append((posixpath.join(path, parts[index]), index + 1))
        elif isinstance(listing := files.listing(path or "."), Cause):
            yield listing
        else:
            names, directories = listing
            budget.spend(len(names) + len(directories) * (1 + len(path) // 8))
            if parts[index] == "**":
                pending += [(posixpath.join(path, name), index) for name in directories]
                index = min(index + 1, len(parts) - 1)
            is_last = index == len(parts) - 1
            for name in names if is_last else directories:
                if _matches(globs[index], parts[index], name, budget):
                    pending.append((posixpath.join(path, name), index + 1))


def _tokens(glob: str, budget: Budget) -> list[_Token]:
    tokens: list[_Token] = []
    at, next_token = 0, re.compile(_TOKEN, re.DOTALL).match
    while at < len(glob):
        if not (found := next_token(glob, at)):
            # Terraform notices a bad pattern only if some name matches up to the fault.
            raise Unsure("whose pattern Terraform may refuse")
        budget.spend(_STEPS_PER_SIGN + 4 * len(found[0]))
        stars, choices, negation, members, _, _, any_one, escaped, text = found.groups()
        if stars:
            tokens.append(None)
        elif choices is not None:
            tokens.append([_tokens(choice, budget) for choice in choices.split(",")])
        elif members:
            tokens.append(_one_of(members, bool(negation), budget))
        else:
            tokens.append(re.compile("(?s)." if any_one else re.escape(escaped or text)))
        at = found.end()
    return tokens


def _one_of(members: str, is_negated: bool, budget: Budget) -> re.Pattern[str]:
    ranges = [(low, high or low) for low, high in re.findall(_MEMBER, members)]
    budget.spend(sum(abs(ord(high) - ord(low)) for low, high in ranges) // 4)
    inside = "".join([f"{re.escape(low)}-{re.escape(high)}" for low, high in ranges if low <= high])
    return re.compile(f"[{'^' * is_negated}/{inside}]")  # No name has a slash.


def _matches(tokens: list[_Token] | None, part: str, name: str, budget: Budget) -> bool:
    return name == part if tokens is None else len(name) in _ends(tokens, name, {0}, budget)


def _ends(tokens: list[_Token], name: str, reached: set[int], budget: Budget) -> set[int]:
    """Give each offset at which the tokens can end. Unlike backtracking, this is never slow."""
    for token in tokens:
        if not reached:
            break
        budget.spend(1 + len(name) // 8)
        if token is None:
            reached = set(range(min(reached), len(name) + 1))
        elif isinstance(token, list):
            starts = reached - {len(name)}  # In Terraform, `a{,b}` doesn't match `a`.
            budget.spend(len(token))
            reached = {end for choice in token for end in _ends(choice, name, starts, budget)}
        else:
            reached = {found.end() for at in reached if (found := token.match(name, at))}
    return reached
