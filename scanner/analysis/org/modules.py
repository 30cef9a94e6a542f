"""Which remote modules an org calls, and at which versions."""

from collections import Counter, defaultdict

from scanner.analysis.hygiene import is_remote
from scanner.analysis.org.model import ModuleUse, VersionUse
from scanner.analysis.view import RepoView, called_version
from scanner.facts.model import Pinned, SourceKind


class ModuleUses:
    def __init__(self) -> None:
        self._kinds: dict[str, SourceKind] = {}
        self._callers: defaultdict[tuple[str, str, Pinned], Counter[str]] = defaultdict(Counter)

    def add(self, repo: RepoView) -> None:
        for _, call in repo.calls():
            if is_remote(call):
                self._kinds.setdefault(call.address, call.source_kind)
                self._callers[call.address, called_version(call), call.pinned][repo.facts.repo] += 1

    def most_used(self) -> list[ModuleUse]:
        versions = defaultdict(list)
        for (address, version, pinned), repos in sorted(self._callers.items()):
            versions[address].append(VersionUse(version, pinned, repos.total(), dict(repos)))
        uses = [
            ModuleUse(
                address=address,
                source_kind=self._kinds[address],
                calls=sum(each.calls for each in used),
                repos=len({repo for each in used for repo in each.repos}),
                versions=sorted(used, key=lambda each: -each.calls),
            )
            for address, used in versions.items()
        ]
        return sorted(uses, key=lambda use: (-use.calls, -use.repos))
