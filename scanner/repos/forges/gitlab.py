"""The projects of a GitLab group, with those of its subgroups, or of a user."""

from collections.abc import Sequence
from typing import ClassVar
from urllib.parse import quote

from msgspec import Struct

from scanner.repos.forges.api import ForgeReply
from scanner.repos.forges.model import ListedRepo
from scanner.repos.forges.paging import Query
from scanner.repos.forges.rest import RestForge


class _Parent(Struct, frozen=True):
    """Only a fork has one, and only if the token may read it."""


class _Project(Struct, frozen=True):
    path_with_namespace: str
    http_url_to_repo: str | None = None
    topics: list[str] | None = None
    visibility: str | None = None
    archived: bool | None = None
    empty_repo: bool | None = None
    forked_from_project: _Parent | None = None
    repository_access_level: str | None = None
    marked_for_deletion_on: str | None = None


class GitLab(RestForge):
    kind = "gitlab"
    holds = "nested"
    owner_word = "group"
    scopes = "the scopes read_api and read_repository"
    # Oldest first, a push or a rename moves nothing, and a new project comes last.
    query: ClassVar[Query] = {
        "include_subgroups": "true",
        "with_shared": "false",
        "order_by": "id",
        "sort": "asc",
        "per_page": "100",
    }

    def listing_paths(self, owner: str) -> Sequence[str]:
        kinds = ["groups"] if "/" in owner else ["groups", "users"]
        return [f"/{kind}/{quote(owner, safe='')}/projects" for kind in kinds]

    def read_page(self, reply: ForgeReply) -> list[ListedRepo]:
        return list(map(_listed, reply.read(list[_Project])))

    def repo_path(self, name: str) -> str:
        return f"/projects/{quote(name, safe='')}"

    def read_name(self, reply: ForgeReply) -> str:
        return reply.read(_Project).path_with_namespace


def _listed(project: _Project) -> ListedRepo:
    is_disabled = project.repository_access_level == "disabled"
    return ListedRepo(
        name=project.path_with_namespace,
        clone_url=project.http_url_to_repo or "",
        topics=sorted(set(project.topics or ())),
        archived=bool(project.archived),
        fork=project.forked_from_project is not None,
        disabled=is_disabled or bool(project.marked_for_deletion_on),
        # A null default branch is no sign of this: a token that may not read the code gets one too.
        empty=bool(project.empty_repo),
        private=project.visibility in ("private", "internal"),
    )
