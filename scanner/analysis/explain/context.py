"""What crosses repos: shared state, readers of a state, and callers of a module."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from scanner.analysis.explain.calls import call_row
from scanner.analysis.explain.model import Caller, Context, Reader
from scanner.analysis.explain.selection import DirectoryFilter
from scanner.analysis.findings.accepting import Acceptances
from scanner.analysis.findings.engine import in_order, repo_findings, shared_state_findings
from scanner.analysis.findings.model import Finding
from scanner.analysis.repo.source_repos import published_at
from scanner.analysis.repo.states import (
    StateClaim,
    StateRead,
    is_located,
    state_claims,
    state_reads,
)
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.analysis.repo.view import RepoView
from scanner.config.model import FindingsConfig
from scanner.facts.model import Module
from scanner.terraform.state_identity import reads


class Neighbourhood:
    """What other repos add to an explanation. Each of `others` is read once, and not kept."""

    def __init__(
        self,
        explained: Sequence[RepoView],
        others: Iterable[RepoView],
        config: FindingsConfig,
        acceptances: Acceptances,
    ) -> None:
        self._config, self._acceptances = config, acceptances
        self._explained = {_name(repo) for repo in explained}
        self._repos = self._without_details = 0
        self._unknown_reads = Counter[str]()
        self._unknown_calls = Counter[str]()
        self._partly_read = Counter[str]()
        self._claims: list[StateClaim] = []
        self._reads: dict[str, list[StateRead]] = defaultdict(list)
        self._callers: dict[str, list[Caller]] = defaultdict(list)
        self._shared: dict[str, list[Finding]] = defaultdict(list)
        for repo in chain(explained, (r for r in others if _name(r) not in self._explained)):
            self._add(repo)
        for finding in shared_state_findings(self._claims, config, acceptances):
            self._shared[finding.repo.lower()].append(finding)

    def findings(self, repo: RepoView) -> list[Finding]:
        own = repo_findings(repo, self._config, self._acceptances)
        return in_order(own + self._shared[_name(repo)])

    def context(self, repo: RepoView, selection: DirectoryFilter) -> Context:
        paths = {module.path for module in selection.modules(repo)}
        callers = self._callers[_name(repo)]
        # The workspaces of one state have the same readers.
        claims = {(c.module, c.state): c for c in state_claims(repo) if c.module in paths}
        return Context(
            other_repos=self._repos - 1,
            without_details=self._without_details - (repo.facts.details is None),
            state_readers=[reader for claim in claims.values() for reader in self._readers(claim)],
            # A call to a directory that is gone is still news to the repo as a whole.
            module_callers=[each for each in callers if selection.is_whole or each.target in paths],
            unknown_states=[
                root.path
                for root in repo.state_holders
                if root.path in paths and _has_unknown_state(repo, root)
            ],
            unknown_reads=_in_others(self._unknown_reads, repo),
            unknown_calls=_in_others(self._unknown_calls, repo),
            partly_read=_in_others(self._partly_read, repo),
        )

    def _add(self, repo: RepoView) -> None:
        self._repos += 1
        self._without_details += repo.facts.details is None
        self._claims += state_claims(repo)
        known_reads = state_reads(repo)
        for read in known_reads:
            self._reads[read.state.location].append(read)
        every_read = sum(len(each.details.remote_states) for each in repo.modules if each.details)
        self._unknown_reads[_name(repo)] = every_read - len(known_reads)
        self._partly_read[_name(repo)] = sum(map(may_lack_blocks, repo.directories))
        for module, call in repo.calls():
            self._unknown_calls[_name(repo)] += call.source_kind == "unknown"
            name, directory = published_at(call)
            if name in self._explained and name != _name(repo):
                owners = repo.owners_of(module)
                caller = Caller(directory, repo.facts.repo, owners, call_row(module, call))
                self._callers[name].append(caller)

    def _readers(self, claim: StateClaim) -> list[Reader]:
        location = claim.state.location
        is_prefix = location.endswith("*")
        candidates = chain(*self._reads.values()) if is_prefix else self._reads.get(location, ())
        return [
            Reader(claim.module, read.repo, read.module, read.owners, read.file, read.line)
            for read in candidates
            if read.repo != claim.repo and reads(read.state, claim.state)
        ]


def _has_unknown_state(repo: RepoView, root: Module) -> bool:
    """A library has no state of its own."""
    return root.path not in repo.libraries and not is_located(repo, root)


def _in_others(by_repo: Counter[str], repo: RepoView) -> int:
    return by_repo.total() - by_repo[_name(repo)]


def _name(repo: RepoView) -> str:
    return repo.facts.repo.lower()
