"""The head commits of many repos in one GraphQL query."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from scanner.repos.github.api import Api, GraphQLError, Token
from scanner.repos.github.model import Gone

BATCH_SIZE = 100

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class _Target(Struct, frozen=True):
    oid: str = ""


class _Ref(Struct, frozen=True):
    target: _Target | None = None


class _Repository(Struct, frozen=True, rename="camel"):
    default_branch_ref: _Ref | None


class _Result(Struct, frozen=True):
    data: dict[str, _Repository | None] | None = None
    errors: list[GraphQLError] = []


def batch_heads(
    api: Api, owner: str, names: Sequence[str], token: Token
) -> Iterator[tuple[str, str | Gone]]:
    """Give the head of each `owner/name` for which GitHub has a sure answer."""
    variables = {f"n{index}": name.partition("/")[2] for index, name in enumerate(names)}
    reply = api.graphql(_query(len(names)), {"o": owner, **variables}, token)
    if reply.status >= 500:  # This query took too long, and the next may not.
        return
    result = reply.read(_Result)
    errors = {error.path[0]: error for error in result.errors if error.path}
    for index, name in enumerate(names):
        alias = f"r{index}"
        if error := errors.get(alias):
            if error == GraphQLError("NOT_FOUND", [alias]):
                yield name, Gone()
        elif repository := (result.data or {}).get(alias):
            branch = repository.default_branch_ref
            if branch and branch.target and _COMMIT.fullmatch(branch.target.oid):
                yield name, branch.target.oid
            elif branch is None and all(error.path for error in result.errors):
                yield name, ""


def _query(count: int) -> str:
    parameters = "".join(f", $n{index}: String!" for index in range(count))
    head = "{ defaultBranchRef { target { oid } } }"
    fields = (f"r{n}: repository(owner: $o, name: $n{n}) {head}" for n in range(count))
    return f"query($o: String!{parameters}) {{ {' '.join(fields)} }}"
