"""The things behind an org's counts, each with its place. No record holds an argument's value.

A record's `directory` is an index into `Inventory.directories`, which has its repo and owners.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from scanner.analysis.org.links import LinkTemplate, link_template
from scanner.analysis.repo.environments import environments_of, locking
from scanner.analysis.repo.hygiene import Check, grade, is_remote, tally
from scanner.analysis.repo.hygiene_failures import failures
from scanner.analysis.repo.places import place_at, place_of
from scanner.analysis.repo.states import is_located
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.tool_versions import provider_standings, terraform_standings
from scanner.analysis.repo.versions import called_version, provider_source
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.release_history import Standing
from scanner.config.forge_sites import configured_sites
from scanner.config.model import Config
from scanner.facts.model import Locking, Module, Pinned, SourceKind
from scanner.facts.values import StoredRoot
from scanner.terraform.addresses import names_of, parse_address


class Directory(Struct, frozen=True, gc=False):
    """A module or a Terragrunt unit.

    `backend`, `locking` and `is_located` are None unless it holds a state. `is_located` says
    whether the code tells where that state is, without which no sharing of it can be seen.
    """

    repo: str
    module: str
    owners: list[str]
    kind: str
    backend: str | None
    locking: Locking | None
    is_located: bool | None
    environments: list[str]
    file: str | None
    line: int | None


class Placed(Struct, frozen=True, gc=False):
    directory: int
    file: str | None
    line: int | None


class InventoryCall(Placed, frozen=True):
    """`instances` adds up every root that runs it, and is None if no expanded root does."""

    name: str
    address: str
    source_kind: SourceKind
    is_remote: bool
    version: str
    pinned: Pinned
    standing: Standing | None
    instances: int | None
    undecided: int


class InventoryResource(Placed, frozen=True):
    type: str
    name: str


class ToolPin(Placed, frozen=True):
    """The release of Terraform or of a provider that a directory runs with."""

    tool: str
    standing: Standing


class CheckFailure(Placed, frozen=True):
    check: str
    name: str


class UndecidedBlock(Placed, frozen=True):
    """`address` has no keys, as those are values."""

    environment: str | None
    address: str


class InventoryRun(Struct, frozen=True, gc=False):
    """A root or a unit in one environment. `types` counts its managed instances."""

    directory: int
    environment: str | None
    types: tuple[tuple[str, int], ...]
    undecided: int


class Share(Struct, frozen=True, gc=False):
    """A team's score in a repo of which it owns only some directories."""

    repo: str
    owner: str
    score: float
    checks: list[Check]


class Inventory:
    def __init__(self, config: Config) -> None:
        self._weights, self._sites = config.hygiene.weights, configured_sites(config)
        self.links: dict[str, LinkTemplate | None] = {}
        self.directories: list[Directory] = []
        self.calls: list[InventoryCall] = []
        self.resources: list[InventoryResource] = []
        self.tools: list[ToolPin] = []
        self.failures: list[CheckFailure] = []
        self.undecided: list[UndecidedBlock] = []
        self.runs: list[InventoryRun] = []
        self.shares: list[Share] = []

    def add(self, repo: RepoView) -> None:
        self.links[repo.facts.repo] = link_template(repo.facts, self._sites)
        # By identity, because a unit may have the path of a module.
        index = {id(each): at for at, each in enumerate(repo.directories, len(self.directories))}
        self.directories += _directories(repo)
        self.calls += _calls(repo, index)
        self.shares += self._shares(repo)
        for module in repo.directories:
            at = index[id(module)]
            self.resources += (
                InventoryResource(at, *place_of(module, f"{r.type}.{r.name}"), r.type, r.name)
                for r in module.resources
            )
            self.failures += (
                CheckFailure(at, each.file, each.line, each.check, each.name)
                for each in failures(repo, [module])
            )
        for module, tool, standing in chain(terraform_standings(repo), provider_standings(repo)):
            place = place_of(module, *_declarations(module, tool))
            self.tools.append(ToolPin(index[id(module)], *place, tool, standing))
        run_in = {each.path: index[id(each)] for each in repo.directories}
        for root in _stored_roots(repo):
            if root.module in run_in:
                self._add_run(run_in[root.module], root)

    def _add_run(self, at: int, root: StoredRoot) -> None:
        self.runs.append(
            InventoryRun(at, root.environment, tuple(root.types.items()), len(root.undecided))
        )
        for block in root.undecided:
            address = ".".join(names_of(parse_address(block.address) or ()))
            place = block.file or None, block.line or None
            self.undecided.append(UndecidedBlock(at, *place, root.environment, address))

    def _shares(self, repo: RepoView) -> Iterator[Share]:
        for owner, modules in repo.directories_by_owner.items():
            if len(modules) < len(repo.directories):
                hygiene = grade(tally(modules, has_roots=bool(repo.roots)), self._weights)
                yield Share(repo.facts.repo, owner, hygiene.score, hygiene.checks)


def _directories(repo: RepoView) -> Iterator[Directory]:
    holders = set(map(id, repo.state_holders))
    for module in repo.directories:
        holds_state = id(module) in holders
        file, line = place_of(module, "backend")
        yield Directory(
            repo=repo.facts.repo,
            module=module.path,
            owners=repo.owners_of(module),
            kind="unit" if is_unit(module) else module.kind,
            backend=(module.backend or "none") if holds_state else None,
            locking=locking(module) if holds_state else None,
            is_located=is_located(repo, module) if holds_state else None,
            environments=[each.name for each in environments_of(module) if each.name],
            file=file,
            line=line,
        )


def _calls(repo: RepoView, index: dict[int, int]) -> Iterator[InventoryCall]:
    instances: Counter[tuple[str, str]] = Counter()
    undecided: Counter[tuple[str, str]] = Counter()
    for stored in chain.from_iterable(root.calls for root in _stored_roots(repo)):
        instances[stored.module, stored.name] += stored.instances
        undecided[stored.module, stored.name] += stored.undecided
    for module, call in repo.calls():
        yield InventoryCall(
            index[id(module)],
            *place_at(call),
            name=call.name,
            address=call.address,
            source_kind=call.source_kind,
            is_remote=is_remote(call),
            version=called_version(call),
            pinned=call.pinned,
            standing=repo.snapshots.catalog.call(call) if is_remote(call) else None,
            instances=instances.get((module.path, call.name)),
            undecided=undecided[module.path, call.name],
        )


def _stored_roots(repo: RepoView) -> list[StoredRoot]:
    return repo.values.roots if repo.values else []


def _declarations(module: Module, tool: str) -> list[str]:
    """Give the addresses at which a module may state its version of a tool or a provider."""
    if "/" not in tool:
        return ["language", "terraform"]
    names = [p.name for p in module.providers if provider_source(p.name, p.source) == tool]
    return [f"{block}.{name}" for block in ("required_providers", "provider") for name in names]
