"""Which remote modules an org calls, and at which versions."""

from collections import Counter, defaultdict

from scanner.analysis.org.model import ModuleUse, VersionInUse
from scanner.analysis.repo.hygiene import is_remote
from scanner.analysis.repo.versions import called_version
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing
from scanner.facts.model import Pinned, SourceKind

_Use = tuple[str, str, Pinned]


class ModuleUses:
    def __init__(self) -> None:
        self._kinds: dict[str, SourceKind] = {}
        self._calls: Counter[_Use] = Counter()
        self._callers: defaultdict[str, set[str]] = defaultdict(set)
        self._standings: dict[_Use, Standing | None] = {}

    def add(self, repo: RepoView) -> None:
        for _, call in repo.calls():
            if is_remote(call):
                self._kinds.setdefault(call.address, call.source_kind)
                use = call.address, called_version(call), call.pinned
                self._calls[use] += 1
                self._callers[call.address].add(repo.facts.repo)
                self._standings[use] = repo.snapshots.catalog.call(call)

    def most_used(self) -> list[ModuleUse]:
        versions = defaultdict(list)
        for (address, version, pinned), calls in sorted(self._calls.items()):
            standing = self._standings[address, version, pinned]
            versions[address].append(VersionInUse(version, pinned, calls, standing))
        uses = [
            ModuleUse(
                address=address,
                source_kind=self._kinds[address],
                calls=sum(each.calls for each in used),
                repos=len(self._callers[address]),
                versions=sorted(used, key=lambda each: -each.calls),
            )
            for address, used in versions.items()
        ]
        return sorted(uses, key=lambda use: (-use.calls, -use.repos))
