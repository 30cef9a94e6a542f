"""Which directories and findings `--module` and `--owner` select."""

import posixpath
from collections.abc import Collection, Iterable

from scanner.analysis.findings.model import Finding
from scanner.analysis.repo.places import directory_in_words
from scanner.analysis.repo.teams import names_owner
from scanner.analysis.repo.view import RepoView
from scanner.errors import InputError
from scanner.facts.model import Module
from scanner.suggestions import choices, similar_by_ending

_MOST_CHOICES = 5


class DirectoryFilter:
    """The two filters. It remembers what it has seen, to say what a miss may have meant."""

    def __init__(self, module: str | None, owner: str | None) -> None:
        self.path = None if module is None else posixpath.normpath(module.replace("\\", "/"))
        self.owner = None if owner is None else owner.strip().removeprefix("@")
        self._team = None if owner is None else owner.strip()
        self._paths: set[str] = set()
        self._owners: set[str] = set()

    @property
    def is_whole(self) -> bool:
        return self.path is None and self.owner is None

    def modules(self, repo: RepoView) -> list[Module]:
        return [each for each in repo.directories if self._takes(each.path, repo.owners_of(each))]

    def findings(self, findings: Iterable[Finding]) -> list[Finding]:
        return [each for each in findings if self._takes(each.module, each.owners)]

    def admits(self, repo: RepoView) -> bool:
        """Whether the repo has the directory and the owner."""
        self._paths.update(repo.by_directory)
        if self.path is None:
            owners = set(repo.owners).union(*map(repo.owners_of, repo.directories))
        elif self.path in repo.by_directory:
            owners = set(repo.owners_of(repo.by_directory[self.path]))
        else:
            return False
        self._owners |= owners
        return self._has_owner(owners)

    def miss(self) -> InputError:
        """Say why no repo was admitted."""
        if self.path is not None and self.path not in self._paths:
            cure = _suggestion(self.path, self._paths) or "Give a directory from the repo's root."
            return InputError(f"--module {self.path} names no module directory. {cure}")
        cure = _suggestion(self.owner or "", self._owners) or f"Choose {_choices(self._owners)}."
        where = directory_in_words(self.path or "anything")
        return InputError(f"--owner {self.owner} does not own {where}. {cure}")

    def _takes(self, path: str, owners: Iterable[str]) -> bool:
        return self.path in (None, path) and self._has_owner(owners)

    def _has_owner(self, owners: Iterable[str]) -> bool:
        return self._team is None or any(names_owner(self._team, owner) for owner in owners)


def _suggestion(wanted: str, names: Collection[str]) -> str:
    wanted = wanted.lower().strip("/")
    inside = [name for name in names if name.lower().startswith(f"{wanted}/")]
    meant = inside or similar_by_ending(wanted, names)
    return f"Did you mean {_choices(meant)}?" if meant else ""


def _choices(names: Collection[str]) -> str:
    return choices(sorted(names), _MOST_CHOICES)
