"""Join what the plan and the source say into a bundle's references and symbols."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scanner.bundle.model import MAX_REFERENCES, Reference
from scanner.bundle.wiring import plan_configuration, source_blocks
from scanner.bundle.wiring.costs import steps_for_names, steps_for_reads
from scanner.bundle.wiring.directories import Directories, WrittenModule
from scanner.bundle.wiring.plan_configuration import PlannedBlock, PlannedModule
from scanner.bundle.wiring.source_blocks import Member, SourceArgument
from scanner.bundle.wiring.targets import ReferenceTarget, Symbols, is_index, target
from scanner.bundle.wiring.traversals import ANY_INDEX, Traversal
from scanner.bundle.wiring.uses import TOP_LEVEL, ArgumentUse, EnclosingBlock, through
from scanner.errors import InputError
from scanner.lang.budget import Budget
from scanner.lang.errors import Exhausted

_META_BLOCKS = ("lifecycle", "provisioner", "connection")
MAX_STEPS = 20 * MAX_REFERENCES
_SPLIT = "Split the configuration into smaller root modules."
_LISTED = 3


class Wiring(NamedTuple):
    references: list[Reference]
    symbols: dict[str, list[str]]
    warnings: list[str]


class _Origin(NamedTuple):
    source: str
    place: EnclosingBlock
    via: str


class _Module:
    """One module of the plan beside its source. It notes the locals that the source lacks."""

    def __init__(self, plan: PlannedModule, code: WrittenModule, budget: Budget) -> None:
        self.plan, self.code, self._budget = plan, code, budget
        self.prefix = "".join(f"module.{call}." for call in plan.path)
        self.locals = code.blocks.get("locals", {})
        self.lost_locals: set[str] = set()
        names = 1 + len(plan.resources) + len(plan.outputs)
        budget.spend(
            len(code.sources) + len(code.unread) + steps_for_names(names * len(self.prefix))
        )

    def references(self) -> Iterator[tuple[_Origin, set[ReferenceTarget]]]:
        for address, resource in self.plan.resources.items():
            source = self.prefix + address
            for use in _uses(resource, self.code.blocks.get(address, {}), self._budget):
                if use.reads:
                    yield _Origin(source, use.place, use.via), self._targets(use.reads)

    def symbols(self) -> Iterator[tuple[ReferenceTarget, set[ReferenceTarget]]]:
        for name, local in self.locals.items():
            if isinstance(local, SourceArgument):
                yield self._symbol(f"local.{name}"), self._targets(local.reads)
        for name, call in self.plan.calls.items():
            for use in _uses(call, self.code.blocks.get(f"module.{name}", {}), self._budget):
                yield self._symbol(f"module.{name}.var.{use.via}"), self._targets(use.reads)
        if self.plan.path:
            for name, reads in self.plan.outputs.items():
                value = self.code.blocks.get(f"output.{name}", {}).get("value")
                yield self._symbol(name), self._targets(_with_outputs(reads, value, self._budget))
            yield (
                ReferenceTarget("call", self.prefix[:-1]),
                set(map(self._symbol, self.plan.outputs)),
            )

    def gaps(self) -> list[str]:
        """Say why the source can't be relied on. JSON shows some errors only once it is read."""
        if not (self.plan.resources or self.lost_locals):
            return []
        broken = [
            f"{source.name}:{source.problems[0].line} has a syntax error"
            for source in self.code.sources
            if source.problems
        ]
        absent = [
            self.prefix + name for name in self.plan.resources if name not in self.code.blocks
        ]
        differences = [f"{name} is not in the source" for name in (*absent, *self.lost_locals)]
        return self.code.unread + broken or sorted(differences)[:1]

    def _symbol(self, name: str) -> ReferenceTarget:
        self._budget.spend(steps_for_names(len(self.prefix) + len(name)))
        return ReferenceTarget("symbol", self.prefix + name)

    def _targets(self, reads: list[Traversal]) -> set[ReferenceTarget]:
        self._budget.spend(
            1 + steps_for_reads(reads) + steps_for_names(len(reads) * len(self.prefix))
        )
        self.lost_locals.update(
            f"{self.prefix}local.{read[1]}"
            for read in reads
            if read[0] == "local" and read[1] not in self.locals
        )
        return {found for read in reads if (found := target(self.prefix, read))}


def wire(configuration: dict[str, Any], source: Path) -> Wiring:
    """`configuration` is the plan's key of that name, and `source` its root module's directory."""
    try:
        return _wire(configuration, Directories(source), Budget(MAX_STEPS, MAX_STEPS))
    except Exhausted:
        raise InputError(f"The plan has too many references to follow. {_SPLIT}") from None


def _wire(configuration: dict[str, Any], directories: Directories, budget: Budget) -> Wiring:
    modules = [
        _Module(module, directories.module(module.path, module.source), budget)
        for module in plan_configuration.modules(configuration)
    ]
    symbols = Symbols(dict(each for module in modules for each in module.symbols()), budget)
    origins: dict[_Origin, set[ReferenceTarget]] = defaultdict(set)
    for module in modules:
        for origin, found in module.references():
            origins[origin] |= found
    return Wiring(_references(origins, symbols, budget), symbols.table(), _warnings(modules))


def _uses(block: PlannedBlock, code: dict[str, Member], budget: Budget) -> Iterator[ArgumentUse]:
    budget.spend(len(code))
    for name in block.expressions.keys() | code.keys():
        for use in _member_uses(name, block.expressions.get(name), code.get(name), budget):
            yield ArgumentUse(
                use.via, use.place, through({"each": block.for_each}, use.reads, budget)
            )


def _member_uses(
    name: str, plan: Any, code: Member | None, budget: Budget
) -> Iterable[ArgumentUse]:
    """Believe the plan, except where it is known to say less than the source."""
    uses = list(plan_configuration.uses(name, plan))
    if isinstance(code, SourceArgument):
        return [
            use._replace(reads=_with_outputs(use.reads, code, budget))
            if use.place == TOP_LEVEL
            else use
            for use in uses
        ]
    if code is None or name in _META_BLOCKS:
        return uses
    # Some providers take blocks for one argument, such as `ingress`, and the plan merges them.
    is_merged = plan_configuration.is_expression(plan)
    is_cut_short = any(_may_be_cut_short(use.reads) for use in uses)
    if is_merged or is_cut_short or source_blocks.has_dynamic(code, budget):
        return source_blocks.uses(name, code, budget)
    return uses


def _with_outputs(reads: list[Traversal], code: Member | None, budget: Budget) -> list[Traversal]:
    """The plan cuts `module.m[*].o` and `module.m[each.key].o` short, to the whole call."""
    if not (isinstance(code, SourceArgument) and _may_be_cut_short(reads)):
        return reads
    budget.spend(steps_for_reads(code.reads))
    exact = [read for read in code.reads if read[0] == "module"]
    cut_short = {read[:2] for read in exact if read[2:3] == (ANY_INDEX,)}
    kept = [read for read in reads if read not in cut_short]
    return kept + [read for read in exact if read[:2] in cut_short]


def _may_be_cut_short(reads: list[Traversal]) -> bool:
    return any(read[0] == "module" and (len(read) == 2 or is_index(read[2])) for read in reads)


def _references(
    origins: dict[_Origin, set[ReferenceTarget]], symbols: Symbols, budget: Budget
) -> list[Reference]:
    named = {origin: symbols.names(found) for origin, found in origins.items()}
    count = sum(map(len, named.values()))
    if count > MAX_REFERENCES:
        raise InputError(
            f"The plan has {count:,} references, and a bundle holds at most {MAX_REFERENCES:,}. "
            + _SPLIT
        )
    for (source, place, via), names in named.items():
        budget.spend(steps_for_names(len(names) * (len(source) + len(place.block_type) + len(via))))
    return [
        Reference(source=source, via=via, block_type=type, block_index=index, ref=name)
        for (source, (type, index), via), names in sorted(named.items())
        for name in sorted(names)
    ]


def _warnings(modules: list[_Module]) -> list[str]:
    gaps = sorted({gap for module in modules for gap in module.gaps()})
    if not gaps:
        return []
    lost = sorted(name for module in modules for name in module.lost_locals)
    through_locals = f"through {_some(lost)}, and any " if lost else ""
    return [
        f"Source is missing: {_some(gaps)}. The bundle lacks references {through_locals}in "
        "dynamic blocks there. Pass --path with the directory that was planned, after "
        "'terraform init'."
    ]


def _some(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
