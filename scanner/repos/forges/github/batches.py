"""Questions about many repos in one GraphQL query: their head commits, and their current names."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from scanner.repos.forges.api import Token
from scanner.repos.forges.github.api import GitHubApi, GraphQLError
from scanner.repos.forges.model import Gone
from scanner.repos.urls import is_commit_id

BATCH_SIZE = 100


class _Target(Struct, frozen=True):
    oid: str = ""


class _Ref(Struct, frozen=True):
    target: _Target | None = None


class _Repository(Struct, frozen=True, rename="camel"):
    """The default branch is null in an empty repo, and has no target where it was not given."""

    default_branch_ref: _Ref | None = _Ref()
    name_with_owner: str = ""


class _Result(Struct, frozen=True):
    data: dict[str, _Repository | None] | None = None
    errors: list[GraphQLError] = []

    def about(self, names: Sequence[str]) -> Iterator[tuple[str, _Repository | Gone]]:
        errors = {error.path[0]: error for error in self.errors if error.path}
        for index, name in enumerate(names):
            alias = f"r{index}"
            if error := errors.get(alias):
                if error == GraphQLError("NOT_FOUND", [alias]):
                    yield name, Gone()
            elif repository := (self.data or {}).get(alias):
                yield name, repository


def batch_heads(
    api: GitHubApi, owner: str, names: Sequence[str], token: Token
) -> Iterator[tuple[str, str | Gone]]:
    """Give the head of each `owner/name` for which GitHub has a sure answer."""
    result = _ask(api, owner, names, "defaultBranchRef { target { oid } }", token)
    for name, found in result.about(names):
        if isinstance(found, Gone):
            yield name, found
        elif branch := found.default_branch_ref:
            if branch.target and is_commit_id(branch.target.oid):
                yield name, branch.target.oid.lower()
        elif all(error.path for error in result.errors):
            yield name, ""


def batch_names(
    api: GitHubApi, owner: str, names: Sequence[str], token: Token
) -> Iterator[tuple[str, str | Gone]]:
    """Give what each `owner/name` is called now. GitHub follows renames and transfers."""
    for name, found in _ask(api, owner, names, "nameWithOwner", token).about(names):
        if isinstance(found, Gone):
            yield name, found
        elif found.name_with_owner:
            yield name, found.name_with_owner


def _ask(api: GitHubApi, owner: str, names: Sequence[str], field: str, token: Token) -> _Result:
    variables = {f"n{index}": name.partition("/")[2] for index, name in enumerate(names)}
    reply = api.graphql(_query(len(names), field), {"o": owner, **variables}, token)
    # After a 5xx, this query took too long, and the next may not.
    return _Result() if reply.status >= 500 else reply.read(_Result)


def _query(count: int, field: str) -> str:
    parameters = "".join(f", $n{index}: String!" for index in range(count))
    repos = (f"r{n}: repository(owner: $o, name: $n{n}) {{ {field} }}" for n in range(count))
    return f"query($o: String!{parameters}) {{ {' '.join(repos)} }}"
