"""Which findings are in code that no root reaches. Where that can't be told, none is marked."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.findings.engine import in_order
from scanner.analysis.findings.model import Finding
from scanner.analysis.findings.rules.call_rules import module_credentials
from scanner.analysis.findings.rules.file_rules import state_committed
from scanner.analysis.repo.hygiene import is_remote
from scanner.analysis.repo.places import path_and_parents, place_of
from scanner.analysis.repo.source_repos import published_at
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.unread_files import damage_to
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module, ModuleCall, RepoDetails

# A secret in git is exposed whether or not anything runs the code.
_EXPOSED_ANYWAY = (module_credentials.name, state_committed.name)
_READ_WHOLE = ("Repeated ", "Module has no source")


class _CallGraph(NamedTuple):
    """What is kept of one repo until the calls from all the others are known."""

    reached: frozenset[str]
    """From the repo's own roots and units."""
    others: dict[str, list[str]]
    """Each remaining directory, with the directories that it calls."""
    unsure: frozenset[str]
    """These may call any directory."""
    maybe_run: frozenset[str]
    """These are no roots, but may be run or called from outside the facts."""
    is_partly_read: bool
    snippets: frozenset[str]


class Reachability:
    """Give it every repo, then have it mark their findings."""

    def __init__(self) -> None:
        self._repos: dict[str, _CallGraph] = {}
        self._called_remotely: defaultdict[str, set[str]] = defaultdict(set)
        self._verdicts: dict[str, dict[str, bool]] = {}

    def add(self, repo: RepoView) -> None:
        self.add_remote_calls(repo)
        # Facts without details don't say which directories and units the scan left out.
        if (details := repo.facts.details) and (calls := _calls_in(repo, details)).reached:
            self._repos[repo.facts.repo.lower()] = calls

    def add_remote_calls(self, repo: RepoView) -> None:
        """For a repo whose own findings will not be marked."""
        for call in {call.address: call for _, call in repo.calls()}.values():
            name, directory = published_at(call)
            if name:
                self._called_remotely[name].add(posixpath.normpath(directory))

    def marked(self, findings: Iterable[Finding]) -> list[Finding]:
        """Set `unreached` where it is known, and sort again."""
        return in_order(map(self.mark, findings))

    def mark(self, finding: Finding) -> Finding:
        name = finding.repo.lower()
        if name not in self._repos or finding.rule in _EXPOSED_ANYWAY:
            return finding
        if name not in self._verdicts:
            self._verdicts[name] = _verdicts(self._repos[name], self._called_remotely[name])
        return replace(finding, unreached=self._verdicts[name].get(finding.module))


def _verdicts(calls: _CallGraph, called_remotely: set[str]) -> dict[str, bool]:
    """Say whether each directory is unreached, leaving out those where it is unknown."""
    reached = calls.reached | _closure(called_remotely, calls.others)
    possible = reached | _closure(calls.maybe_run, calls.others)
    is_sure = not calls.is_partly_read and possible.isdisjoint(calls.unsure)
    unreached = calls.others.keys() - possible if is_sure else calls.snippets - possible
    return dict.fromkeys(reached, False) | dict.fromkeys(unreached, True)


def _closure(start: Iterable[str], callees: Mapping[str, list[str]]) -> set[str]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(callees.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def _calls_in(repo: RepoView, details: RepoDetails) -> _CallGraph:
    skipped = set(details.skipped_dirs)
    callees: dict[str, list[str]] = {path: [] for path in repo.by_directory}
    unsure = {module.path for module in repo.directories if _may_have_lost_calls(module)}
    for module, call in repo.calls():
        if is_remote(call):
            continue
        target = _target(module, call)
        if target in repo.by_path:
            callees[module.path].append(target)
        elif (call.source_kind == "unknown" and call.source) or skipped & {
            *path_and_parents(target)
        }:
            unsure.add(module.path)
    snippets = frozenset(root.path for root in repo.roots if _is_snippet_collection(root))
    roots = {root.path for root in repo.roots} - snippets
    reached = frozenset(_closure(roots | {unit.path for unit in repo.units}, callees))
    settled = reached | snippets
    return _CallGraph(
        reached,
        others={path: called for path, called in callees.items() if path not in reached},
        unsure=frozenset(unsure),
        maybe_run=frozenset(m.path for m in repo.modules if m.path not in settled and _may_run(m)),
        is_partly_read=details.partial,
        snippets=snippets,
    )


def _target(module: Module, call: ModuleCall) -> str:
    """A source such as `vpc` is refused today, but whoever wrote it meant `./vpc`."""
    if call.source_kind == "unknown" and call.source:
        return posixpath.normpath(posixpath.join(module.path, call.source))
    return call.address


def _may_run(module: Module) -> bool:
    """Other repos may call the top directory, and a block that was not read may be a backend."""
    return module.path == "." or _shows_use(module) or _may_have_lost_blocks(module)


def _may_have_lost_calls(module: Module) -> bool:
    if is_unit(module):
        return bool(module.diagnostics) and not module.module_calls
    return _may_have_lost_blocks(module) or _repeats(module, "module") > 0


def _may_have_lost_blocks(module: Module) -> bool:
    """Terraform refuses a repeated block or a call with no source, but the file was read whole."""
    return any(not each.summary.startswith(_READ_WHOLE) for each in damage_to(module))


def _repeats(module: Module, block_type: str) -> int:
    return sum(each.summary.startswith(f"Repeated {block_type} ") for each in module.diagnostics)


def _shows_use(module: Module) -> bool:
    """Whether anything but a provider block says that Terraform is run here."""
    details = module.details
    if details is None:
        return bool(module.backend)
    is_declared_root = details.root_reason not in (None, "provider")
    return is_declared_root or details.has_lock_file or bool(details.environments)


def _is_snippet_collection(root: Module) -> bool:
    """Whether a directory holds samples to copy into other roots, and is not a root itself.

    Its files repeat each other's `provider` blocks, and none has a `terraform` block.
    """
    if _shows_use(root) or place_of(root, "terraform").file or _may_have_lost_blocks(root):
        return False
    return _repeats(root, "provider") > 1  # One repeat is a slip that a real root can have.
