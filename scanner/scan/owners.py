"""Who owns a repo, and each of its directories."""

from collections.abc import Iterable

from scanner.facts.model import UNOWNED, Diagnostic, OwnersDialect, OwnersFrom
from scanner.repos.codeowners import read_codeowners
from scanner.repos.tree import Tree, join

_TEAM_TOPIC = "team-"


def owners_on_forge(
    topics: Iterable[str], properties: dict[str, str], owner_property: str
) -> tuple[list[str], OwnersFrom | None]:
    """Give the owners of a repo whose CODEOWNERS names nobody, and where they came from."""
    values = (value for name, value in properties.items() if name.lower() == owner_property.lower())
    if owners := _names(part for value in values for part in value.split(",")):
        return owners, "property"
    teams = (topic.removeprefix(_TEAM_TOPIC) for topic in topics if topic.startswith(_TEAM_TOPIC))
    if owners := _names(teams):
        return owners, "topic"
    return [UNOWNED], None


def _names(spellings: Iterable[str]) -> list[str]:
    return sorted({spelling.strip().removeprefix("@") for spelling in spellings} - {""})


class Ownership:
    def __init__(self, tree: Tree, dialect: OwnersDialect) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._rules = read_codeowners(tree, dialect, self._warn_too_large)
        self._named = self._rules.repo_owners() if self._rules else []
        self.owners = self._named or [UNOWNED]
        self.source: OwnersFrom | None = "codeowners" if self._named else None

    def _warn_too_large(self, path: str) -> None:
        detail = "It is too large, so tffacts takes no owners from it. Merge or remove rules."
        self.diagnostics.append(Diagnostic("warning", "CODEOWNERS not read", detail, path))

    def exception_for(self, directory: str, file: str = "main.tf") -> list[str]:
        """Give a directory's owners if they are not the repo's."""
        if not (self._rules and self._named):
            return []
        owners = self._rules.owners_of(join(directory, file))
        if owners is None or sorted(owners) == self._named:
            return []
        return sorted(owners) or [UNOWNED]
