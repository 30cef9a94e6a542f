"""`impact` for a provider: every root and unit that uses it, in every repo."""

from collections.abc import Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from scanner.analysis.impact.provider_model import (
    PROVIDER_IMPACT_VERSION,
    Obstacle,
    ProviderImpact,
    RootImpact,
)
from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.facts import meta
from scanner.files.reading import MAX_FILE_BYTES
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing, Package
from scanner.loader.reading import read_file
from scanner.repos.tree import Unread, join
from scanner.terraform.file_names import LOCK_FILE
from scanner.terraform.named_source import names_provider
from scanner.terraform.versions import parse_version
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.impact.module import ImpactRequest, OnProgress
from scanner.workflows.impact.provider_arguments import Mismatch
from scanner.workflows.impact.provider_schema import RECORD, NewSchema, recorded_schema
from scanner.workflows.impact.provider_trees import Loaded, ModuleTrees
from scanner.workflows.impact.provider_uses import ProviderUse, use_in
from scanner.workflows.impact.repos import visit_repos
from scanner.workflows.values.code import ScannedCode

_NO_ARGUMENTS = "Arguments and attributes were not checked: this schema was recorded without them."
_NEWER_MODULE = "Call a version of the module that supports this version of the provider."


def is_provider(source: str) -> bool:
    return bool(source.strip()) and names_provider(source)


def provider_impact(
    request: ImpactRequest, config: Config, on_progress: OnProgress, snapshots: Path | None = None
) -> ProviderImpact:
    """The schema is in `snapshots`, or else under the facts."""
    directory = meta.snapshots_directory([], snapshots or request.where.facts / meta.META)
    schema = recorded_schema(request.source, request.to, directory)
    remote = RemoteModules(config, fetch=request.fetch, replace=request.replace)
    job = _Job(schema, remote, on_progress)
    unread = visit_repos(request.where, config, job.is_wanted, job.judge)
    return ProviderImpact(
        schema_version=PROVIDER_IMPACT_VERSION,
        provider=schema.source,
        to=str(schema.version),
        roots=job.roots,
        unread_repos=unread,
    )


class _Job:
    def __init__(self, schema: NewSchema, remote: RemoteModules, on_progress: OnProgress) -> None:
        self._schema, self._remote, self._on_progress = schema, remote, on_progress
        self._uses: WeakKeyDictionary[LoadedModule, ProviderUse] = WeakKeyDictionary()
        self._done = 0
        self.roots: list[RootImpact] = []

    def is_wanted(self, repo: RepoView) -> bool:
        """Facts don't show what remote modules, generated files and broken ones use."""
        if repo.units or repo.damaged or any(c.source_kind != "local" for _, c in repo.calls()):
            return True
        used = (provider_source(p.name, p.source) for m in repo.modules for p in m.providers)
        return self._schema.source in used

    def judge(self, repo: RepoView, code: ScannedCode) -> None:
        """A module that nothing calls is judged as if it were a root."""
        uncalled = repo.by_path.keys() - repo.callers.keys() - repo.run_by_terragrunt
        paths = sorted(uncalled | {each.path for each in repo.runnable})
        package, total = code.open(), self._done + len(paths)
        self._remote.prefetch([(package, path) for path in paths], lambda *_: None)
        trees = ModuleTrees(
            package, lambda at: self._remote.finder(package, at, uses_installed=True)
        )
        roots = []
        for path in paths:
            roots += self._of_root(repo, path, list(trees.loaded_by(path)), package)
            package.forget(path)
            self._done += 1
            self._on_progress(self._done, total)
        self.roots += roots

    def _of_root(
        self, repo: RepoView, path: str, tree: list[Loaded], package: Package
    ) -> list[RootImpact]:
        """Give none for a root that certainly does not use the provider."""
        locks = _locks(package, path, self._schema.source)
        is_used = bool(locks)
        certain: list[Obstacle] = []
        unknowns: list[Obstacle] = []
        for loaded in tree:
            use = self._use(loaded)
            is_used |= use.is_used
            for each in use.mismatches:
                (certain if each.is_certain else unknowns).append(_obstacle(each, loaded))
        if not is_used and (not unknowns or locks is not None):
            return []
        if self._schema.configuration is None:
            fix = f"Record it again. {RECORD}"
            unknowns.append(Obstacle("schema", "", _NO_ARGUMENTS, fix, path, 0))
        certain = sorted(dict.fromkeys(certain), key=lambda each: (each.file, each.line))
        problems = [each for each in certain if each.kind != "constraint"]
        constraints = [each for each in certain if each.kind == "constraint"]
        root = RootImpact(
            repo=repo.facts.repo,
            module=path,
            owners=repo.owners_of(repo.by_directory[path]),
            verdict="breaks" if problems else "unknown" if unknowns else "unchanged",
            problems=problems,
            unknowns=list(dict.fromkeys(unknowns)),
            blockers=[*constraints, *self._blocking(locks or [], path)],
        )
        return [root]

    def _use(self, loaded: Loaded) -> ProviderUse:
        module = loaded.module
        if isinstance(module, Missing):
            message = f"A called module {module.why}."
            return ProviderUse(
                False, [Mismatch("module", "", message, module.fix, loaded.place, False)]
            )
        if module not in self._uses:
            self._uses[module] = use_in(module, self._schema)
        return self._uses[module]

    def _blocking(self, locks: list[tuple[str, int]], path: str) -> Iterator[Obstacle]:
        fix = "Run `terraform init -upgrade` once the constraints allow it, and commit the file."
        for version, line in locks:
            if parse_version(version) != self._schema.version:
                yield Obstacle("lock", version, "is locked.", fix, join(path, LOCK_FILE), line)


def _obstacle(mismatch: Mismatch, loaded: Loaded) -> Obstacle:
    kind, subject, message, fix, place, is_certain = mismatch
    place, inside = loaded.show(place)
    return Obstacle(
        kind, subject, message, _NEWER_MODULE if inside and is_certain else fix, *place, inside
    )


def _locks(package: Package, directory: str, source: str) -> list[tuple[str, int]] | None:
    """Give each locked version and its line, or None if there is no lock file that can be read."""
    [content] = package.tree.read([path := join(directory, LOCK_FILE)], MAX_FILE_BYTES)
    file = None if isinstance(content, Unread) else read_file(path, content, Diagnostics())
    if file is None or file.source.problems or not file.blocks:
        return None
    return [
        (version, block.line_of("version"))
        for block in file.blocks
        if block.labels and provider_source("", block.labels[0]) == source
        if isinstance(version := block.value("version"), str)
    ]
