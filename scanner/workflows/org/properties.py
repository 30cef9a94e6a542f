"""Fetch the custom properties that a listing lacked, with as few requests as possible."""

from pathlib import Path

from msgspec import structs

from scanner.errors import InputError
from scanner.facts import clock, store
from scanner.facts.model import Repo
from scanner.repos.forges.forge import Forge
from scanner.workflows.org.discovery import DiscoveredRepos

# About as many requests as the listing took, so that a warm run stays cheap.
_REPOS_A_DAY = 10
_LONGEST_ROUND_DAYS = 100


class UnlistedProperties:
    """Asks for those of new, changed and never read repos, and of a few that take daily turns."""

    def __init__(self, plan: DiscoveredRepos, forge: Forge, out: Path, use_cache: bool) -> None:
        names = [repo.name for repo in plan.wanted if repo.properties is None]
        self._reader = forge.repo_properties(plan.listing)
        self._due = set(_in_turn(names) if use_cache else names)
        self._out = out
        self._unread: set[str] = set()

    def of(self, name: str, commit: str) -> dict[str, str]:
        stored = self._stored(name)
        is_due = stored is None or stored.commit != commit or name in self._due
        is_unread = stored is None or bool(stored.details and stored.details.properties_unread)
        if self._reader and (is_due or is_unread):
            read = self._reader.of(name, is_retry=not is_due)
            if read is not None:
                return read
        if is_unread:
            self._unread.add(name)
        # Unknown is not none: wiping them would change the owners too.
        return stored.properties if stored else {}

    def marked(self, repo: Repo) -> Repo:
        """Record whether they were never read, so that the next run asks again."""
        is_unread = repo.repo in self._unread
        details = repo.details and structs.replace(repo.details, properties_unread=is_unread)
        return structs.replace(repo, details=details)

    def _stored(self, name: str) -> Repo | None:
        try:
            repo = store.read_repo(store.facts_path(self._out, name))
        except InputError:
            return None
        return repo if repo.repo.lower() == name.lower() else None


def _in_turn(names: list[str]) -> list[str]:
    days = min(-(-len(names) // _REPOS_A_DAY), _LONGEST_ROUND_DAYS)
    return names[clock.now().toordinal() % days :: days] if names else []
