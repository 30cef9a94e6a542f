"""Which releases of Terraform and of providers an org runs with."""

from collections import Counter
from itertools import chain

from scanner.analysis.org.model import ToolUse
from scanner.analysis.repo.tool_versions import provider_standings, terraform_standings
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing


class ToolUses:
    def __init__(self) -> None:
        self._users: Counter[tuple[str, Standing]] = Counter()

    def add(self, repo: RepoView) -> None:
        for _, name, standing in chain(terraform_standings(repo), provider_standings(repo)):
            self._users[name, standing] += 1

    def furthest_behind(self) -> list[ToolUse]:
        uses = (ToolUse(*use, directories) for use, directories in self._users.items())
        return sorted(uses, key=lambda use: (-use.standing.behind, use.name, use.standing.in_use))
