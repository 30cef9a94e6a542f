"""Read CODEOWNERS as the repo's forge does."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from scanner.config.model import ForgeKind
from scanner.files.reading import decode_text
from scanner.repos.codeowners.expressions import TooManyRules
from scanner.repos.codeowners.gitea import GiteaRules
from scanner.repos.codeowners.github import GitHubRules
from scanner.repos.codeowners.gitlab import GitLabRules
from scanner.repos.tree import Tree, Unread

MAX_BYTES = 3 * 1024 * 1024 - 1


class Codeowners(Protocol):
    """Owners are given sorted, with no leading `@`."""

    def repo_owners(self) -> list[str]:
        """Give the catch-all rules' owners, else every owner that the file names."""

    def owners_of(self, file_path: str) -> list[str] | None:
        """Give None if no rule matches, and an empty list if the rules leave it to nobody."""


class _Dialect(NamedTuple):
    parse: Callable[[str], Codeowners]
    locations: tuple[str, ...]


_EVERYWHERE = ("CODEOWNERS", "docs/CODEOWNERS")
_DIALECTS: dict[ForgeKind, _Dialect] = {
    "github": _Dialect(GitHubRules, (".github/CODEOWNERS", *_EVERYWHERE)),
    "gitlab": _Dialect(GitLabRules, (*_EVERYWHERE, ".gitlab/CODEOWNERS")),
    "gitea": _Dialect(GiteaRules, (*_EVERYWHERE, ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS")),
}
_LOCATIONS = frozenset(path for dialect in _DIALECTS.values() for path in dialect.locations)


def is_codeowners(path: str) -> bool:
    """Whether any forge reads it."""
    return path in _LOCATIONS


def read_codeowners(
    tree: Tree,
    dialect: ForgeKind = "github",
    on_too_large: Callable[[str], None] = lambda path: None,
) -> Codeowners | None:
    """Use the first file that exists, and no other even if that one is too large."""
    parse, locations = _DIALECTS[dialect]
    for location in locations:
        [content] = tree.read([location], MAX_BYTES)
        if isinstance(content, bytes):
            try:
                return parse(decode_text(content, "replace"))
            except TooManyRules:
                content = Unread.TOO_LARGE
        if content is Unread.TOO_LARGE:
            on_too_large(location)
        if content in (Unread.TOO_LARGE, Unread.UNREADABLE):
            break
    return None
