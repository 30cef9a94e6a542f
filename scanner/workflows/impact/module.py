"""`impact` for a module: every call of it, in every repo and environment."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scanner.analysis.impact.model import IMPACT_VERSION, CallImpact, Impact
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.loader.calls import Fetched, FindRemote
from scanner.suggestions import similar
from scanner.terraform.named_source import NamedModule
from scanner.terraform.sources import LOCAL_PREFIXES, alias_table
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.impact.callers import Callers
from scanner.workflows.impact.calls import CallJudge
from scanner.workflows.impact.new_version import (
    BadVersion,
    NewDirectory,
    NewModuleCode,
    is_directory,
)
from scanner.workflows.impact.repos import Where, visit_repos
from scanner.workflows.impact.switching import Switchboard
from scanner.workflows.values.code import ScannedCode

OnProgress = Callable[[int, int], None]
"""It takes how many roots are done, of those known so far."""

_MOST_SIMILAR = 3


class ImpactRequest(NamedTuple):
    source: str
    to: str
    where: Where
    fetch: bool = False
    replace: Sequence[str] = ()


def module_impact(request: ImpactRequest, config: Config, on_progress: OnProgress) -> Impact:
    if not request.source.strip() or request.source.startswith(LOCAL_PREFIXES):
        raise InputError(
            "SOURCE is a module's source as its callers write it, such as github.com/acme/vpc. "
            "For a local module, 'tffacts diff --base' shows what a change does."
        )
    job = _Job(request, config, on_progress)
    try:
        unread = visit_repos(request.where, config, job.is_wanted, job.judge)
    except BadVersion as bad:
        raise bad.error from None
    address, others = job.module.address, sorted(job.callers.addresses)
    namesakes = [each for each in others if address.rpartition("/")[2] in each]
    meant = namesakes or similar(address, others, most=3)
    return Impact(
        schema_version=IMPACT_VERSION,
        source=address,
        to=request.to,
        calls=job.calls,
        unread_repos=unread,
        unread_modules=sorted(job.callers.not_at_hand),
        is_replaced=job.is_replaced,
        similar=[] if job.calls or unread else meant[:_MOST_SIMILAR],
    )


class _Job:
    def __init__(self, request: ImpactRequest, config: Config, on_progress: OnProgress) -> None:
        self._config, self._on_progress = config, on_progress
        self._remote = RemoteModules(config, fetch=request.fetch, replace=request.replace)
        self.module = NamedModule.of(request.source, alias_table(config.modules.aliases))
        self.callers = Callers(self.module, self._remote)
        self._find_new: FindRemote = (
            NewDirectory(request.source, request.to, config).find
            if is_directory(request.to)
            else NewModuleCode(request.to, self._remote, config, request.where.facts).find
        )
        self.calls: list[CallImpact] = []
        self.is_replaced = False
        self._is_named = bool(request.where.targets)
        self._done = 0

    def is_wanted(self, repo: RepoView) -> bool:
        """A checkout may have installed modules, which its facts don't show."""
        return self._is_named or bool(self.callers.roots_in(repo))

    def judge(self, repo: RepoView, code: ScannedCode) -> None:
        if not (roots := self.callers.roots_in(repo, code)):
            return
        board = Switchboard(self.module, self._remote, self._find_new)
        judge = CallJudge(repo, code.open(), board, self._config)
        calls: list[CallImpact] = []
        total = self._done + len(roots)
        for root in roots:
            calls += judge.of_root(root)
            self._done += 1
            self._on_progress(self._done, total)
        self.calls += calls
        found = (met.found for by_key in board.met.values() for met in by_key.values())
        self.is_replaced |= any(isinstance(each, Fetched) and each.is_replaced for each in found)
