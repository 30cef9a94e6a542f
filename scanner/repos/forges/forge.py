"""What `org` asks of a forge."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, Protocol

from scanner.config.model import ForgeKind, GitHubConfig, RepoChoice
from scanner.repos.access import Access
from scanner.repos.forges.model import Gone, ListedRepo, RepoListing


class PropertyReader(Protocol):
    def of(self, repo: str, is_retry: bool = False) -> dict[str, str] | None: ...


class Forge(ABC):
    """`kind` is None for a list of URLs, whose repos may each be on another forge.

    `holds` is which repos a listing covers: an owner's own, its subgroups' too, or a list's.
    With `must_confirm`, a repo is pruned only if `current_names` gives an answer for it.
    `doubt` says why a missing repo is not pruned, and takes what points to that.
    """

    kind: ClassVar[ForgeKind | None]
    holds: ClassVar[Literal["own", "nested", "listed"]] = "own"
    must_confirm: ClassVar[bool] = False
    choice: GitHubConfig | RepoChoice = RepoChoice()
    title = "the list"
    doubt = (
        "a repo that the token can't see looks deleted, and {}. If a repo is really gone, delete "
        "its facts file"
    )

    @abstractmethod
    def listing(self, owner: str) -> RepoListing:
        """What the user must put right raises. The server's own failures go in `Listing.error`."""

    @abstractmethod
    def access(self, url: str, name: str) -> Access:
        """Give what git needs to fetch a repo."""

    def heads(self, repos: Sequence[ListedRepo]) -> dict[str, str | Gone]:
        """Give head commits by repo name, "" for an empty repo. Ask git for those left out."""
        return {repo.name: "" for repo in repos if repo.empty}

    def current_names(self, repos: Sequence[str]) -> dict[str, str | Gone]:
        """Give what each repo is called now, where the forge says."""
        return {}

    def repo_properties(self, listing: RepoListing) -> PropertyReader | None:
        """Give a way to ask for the custom properties that a listing lacks."""
        return None
