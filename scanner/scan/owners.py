"""Who owns a repo, and each of its directories."""

from scanner.facts.model import UNOWNED, OwnersFrom
from scanner.repos.codeowners import read_codeowners
from scanner.repos.tree import Tree
from scanner.scan.layout import join


class Ownership:
    def __init__(self, tree: Tree) -> None:
        self._rules = read_codeowners(tree)
        self._named = self._rules.repo_owners() if self._rules else []
        self.owners = self._named or [UNOWNED]
        self.source: OwnersFrom | None = "codeowners" if self._named else None

    def exception_for(self, directory: str, file: str = "main.tf") -> list[str]:
        """Give a directory's owners if they are not the repo's."""
        if not (self._rules and self._named):
            return []
        owners = self._rules.owners_of(join(directory, file))
        if owners is None or sorted(owners) == self._named:
            return []
        return sorted(owners) or [UNOWNED]
