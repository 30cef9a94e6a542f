"""What a forge says about an owner's repos."""

from msgspec import Struct

PROPERTIES_CURE = 'Use a token with the organization permission "Custom properties: read".'


class ListedRepo(Struct, frozen=True):
    """`name` is `org/name` in the forge's letter case.

    `properties` is None when unknown. Commas join the members of a multi-select value.
    """

    name: str
    clone_url: str
    topics: list[str] = []
    properties: dict[str, str] | None = None
    archived: bool = False
    fork: bool = False
    disabled: bool = False
    empty: bool = False
    private: bool = False


class RepoListing(Struct, frozen=True):
    """With an `error` the listing is incomplete, and `repos` holds what was listed.

    `hidden` says what shows that the owner has more repos than these. If nothing does, `is_whole`
    tells whether it is known to have none.
    `has_private` is None where no private repo was listed and the forge gave no count of them.
    `properties_by_repo` is whether those that are unknown can be asked for, at a request each.
    """

    org: str
    repos: list[ListedRepo]
    error: str = ""
    warnings: list[str] = []
    hidden: str = ""
    is_whole: bool = False
    has_private: bool | None = None
    properties_by_repo: bool = False


class Gone(Struct, frozen=True):
    """A repo that the forge does not find: deleted, or hidden from the token."""


def is_under(repo: str, owner: str, holds: str) -> bool:
    """`holds` is the forge's."""
    if holds == "nested":
        return repo.lower().startswith(f"{owner.lower()}/")
    return repo.rpartition("/")[0].lower() == owner.lower()
