"""The repos of a Gitea organisation or user."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from scanner.repos.forges.api import ForgeReply
from scanner.repos.forges.model import ListedRepo
from scanner.repos.forges.paging import Query
from scanner.repos.forges.rest import RestForge


class _Repository(Struct, frozen=True):
    full_name: str
    clone_url: str = ""
    topics: list[str] | None = None
    private: bool = False
    archived: bool = False
    fork: bool = False
    has_code: bool = True


class Gitea(RestForge):
    kind = "gitea"
    owner_word = "organisation"
    scopes = "the scopes read:organization and read:repository, and read:user for a user"
    query: ClassVar[Query] = {"limit": "50"}

    def listing_paths(self, owner: str) -> Sequence[str]:
        return [f"/orgs/{owner}/repos", f"/users/{owner}/repos"]

    def read_page(self, reply: ForgeReply) -> list[ListedRepo]:
        return list(map(_listed, reply.read(list[_Repository])))

    def repo_path(self, name: str) -> str:
        return f"/repos/{name}"

    def read_name(self, reply: ForgeReply) -> str:
        return reply.read(_Repository).full_name


def _listed(repo: _Repository) -> ListedRepo:
    """Gitea's `empty` lags behind a first push, so git is asked instead."""
    return ListedRepo(
        name=repo.full_name,
        clone_url=repo.clone_url,
        topics=sorted(set(repo.topics or ())),
        archived=repo.archived,
        fork=repo.fork,
        disabled=not repo.has_code,
        private=repo.private,
    )
