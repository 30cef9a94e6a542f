"""Make a repo's instances file, or tell that the stored one still holds."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path

import msgspec

from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.facts.model import Module, Repo
from scanner.facts.store import facts_path
from scanner.facts.values import UsedModule
from scanner.facts.values_store import ValuesWriter, intact_header, stamp_of
from scanner.repos.checkout import Checkout
from scanner.repos.commit import Commit
from scanner.scan.repo import OnProgress
from scanner.scan.settings import Settings
from scanner.secrets.urls import mask_secrets
from scanner.workflows.expanding.expander import Expander
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.values.code import ScannedCode, committed_code, work_tree_code
from scanner.workflows.values.runs import add_root

# Repos are scanned in threads, which share parsed modules and Python's recursion limit.
_ONE_AT_A_TIME = threading.Lock()


class Recorder:
    """Serves a whole run, so that its repos share the remote modules."""

    def __init__(self, config: Config, fetch: bool, replace: Sequence[str]) -> None:
        self._config, self._settings = config, Settings(config)
        self._remote = RemoteModules(config, fetch=fetch, replace=replace)
        # The facts' own digest covers the rest.
        shaping = msgspec.json.encode([config.environments, config.diff.engine], order="sorted")
        self._digest = hashlib.sha256(shaping).hexdigest()[:16]

    def is_stored(self, out: Path, repo: Repo, code: ScannedCode | None = None) -> bool:
        """Whether expanding it again would give what `out` has."""
        if code and not self._is_repeatable(RepoView(repo, {}).runnable, code):
            return False
        header = intact_header(facts_path(out, repo.repo), repo)
        if header is None or header.settings != self._digest:
            return False
        with _ONE_AT_A_TIME:
            sources = [(each.source, each.version) for each in header.modules]
            return _used(self._remote, sources) == header.modules

    def code_in(self, checkout: Checkout, out: Path) -> ScannedCode:
        return work_tree_code(checkout, self._settings, out)

    def of_commit(self, repo: Repo, commit: Commit, on_progress: OnProgress | None) -> bytes:
        return self.of_code(repo, committed_code(commit, self._settings), on_progress)

    def of_code(self, repo: Repo, code: ScannedCode, on_progress: OnProgress | None) -> bytes:
        roots, writer = RepoView(repo, {}).runnable, ValuesWriter()
        used: list[UsedModule] = []
        if roots:
            package = code.open()
            with _ONE_AT_A_TIME:
                remote = self._remote.anew()
                remote.prefetch([(package, each.path) for each in roots], lambda *_: None)
                expander = Expander(
                    package, lambda: repo.repo, self._config, remote, uses_installed=True
                )
                for done, root in enumerate(roots, start=1):
                    add_root(writer, expander, root)
                    if on_progress:
                        on_progress(done / len(roots))
                used = _used(remote, remote.asked_for)
        # A source with a secret is not stored, so a change to its module can't be noticed.
        shown = [each for each in used if mask_secrets(each.source) == each.source]
        can_be_kept = shown == used and self._is_repeatable(roots, code)
        stamp = stamp_of(repo, code.is_as_committed)
        return writer.finish(repo.repo, stamp, self._digest if can_be_kept else None, shown)

    @staticmethod
    def _is_repeatable(roots: list[Module], code: ScannedCode) -> bool:
        return code.is_as_committed and not any(code.has_installed(each.path) for each in roots)


def _used(remote: RemoteModules, sources: Sequence[tuple[str, str]]) -> list[UsedModule]:
    found = remote.rehearse(lambda: [remote.digest(*each) for each in sources], lambda *_: None)
    return sorted(UsedModule(*each, digest) for each, digest in zip(sources, found, strict=True))
