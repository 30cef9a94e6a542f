"""Turn an expansion's results into the records that `diff` and `state` compare."""

from collections.abc import Callable, Collection, Container

from scanner.expansion.attributes import is_built_in
from scanner.expansion.ignoring import ignored_paths
from scanner.expansion.masking import as_data
from scanner.expansion.publishing import Publisher
from scanner.expansion.results import UNLISTED, Key, Path, Planned, Results, Unseen
from scanner.expansion.unknown_sources import Origins
from scanner.facts import model
from scanner.facts.evaluated import UNIT_ADDRESS, Datum, Evaluated, EvaluatedRoot, Fault, Spot
from scanner.lang.marks import unmarked
from scanner.lang.unknowns import has_unsure_type
from scanner.lang.values import Null, Object, type_of
from scanner.loader.module import LoadedModule
from scanner.secrets.values import Secrets
from scanner.terraform.addresses import Address, Keys, Step

# `diff` has no flag for these.
_FIXES = {
    "variable": "Give it a value, with [[environments]] in the config.",
    "workspace": "Name the workspaces, with [[environments]] in the config.",
}
_TOO_DEEP = Fault("the root", "a value goes through too many steps to trace", Spot("", 0))


class Comparable:
    """One side of one root. `names` are the root's directories, on this side and on the other."""

    def __init__(self, results: Results, secrets: Secrets, names: Collection[str]) -> None:
        """Make both sides before asking either: each teaches `secrets` about the other."""
        self._results, self._secrets = results, secrets
        self._publisher = Publisher(results, secrets=secrets)
        self._origins = Origins(names)

    def root(
        self, facts_of: Callable[[LoadedModule], model.Module], kept: Container[str] = ()
    ) -> EvaluatedRoot:
        """`kept` are the instances whose ignored arguments have their old values already."""
        results = self._results
        if results.root is None:
            return self._without_code()
        modules, sites, idle = {}, {}, set()
        for key, (module, site) in (results.modules | results.idle_modules).items():
            names = tuple([f"module.{name}" for name in key])
            if key not in results.modules:
                idle.add(names)
            modules[names] = facts_of(module)
            if site:
                sites[names] = Spot(*site)
        faults = [
            Fault(fault.address, problem.message, Spot(problem.file, problem.line))
            for fault in results.problems.values()
            if (problem := self._publisher.problem(fault))
        ]
        try:
            instances = [self._planned(each, each.address in kept) for each in results.instances]
            instances += map(self._unseen, results.unseen)
        except RecursionError:
            return EvaluatedRoot(modules, sites, [], faults, _TOO_DEEP)
        return EvaluatedRoot(modules, sites, instances, faults, self._gap(), idle)

    def _without_code(self) -> EvaluatedRoot:
        """A Terragrunt unit whose module is not at hand can be compared only by its inputs."""
        results, gap = self._results, self._gap()
        causes = [each.cause for each in results.undecided.values()]
        if gap is None or causes[0].kind != "module":
            return EvaluatedRoot({}, {}, [], [], gap)
        inputs = self._arguments(Object(results.named)) | {"(source)": causes[0].subject}
        name, why = UNIT_ADDRESS, f"{gap.message}."
        fix = self._publisher.undecided(next(iter(results.undecided.values()))).fix
        setting = Evaluated(name, (Step(name),), "setting", "", gap.spot, inputs, why, fix=fix)
        return EvaluatedRoot({}, {}, [setting], [], None)

    def _gap(self) -> Fault | None:
        """Any other undecided block has an instance that stands in for it."""
        for each in self._results.undecided.values():
            if not each.has_stand_in:
                shown = self._publisher.undecided(each)
                return Fault(shown.address, shown.reason, Spot(shown.file, shown.line))
        return None

    def _planned(self, each: Planned, is_kept: bool) -> Evaluated:
        resource, is_typed = each.resource, is_built_in(each.resource)
        return Evaluated(
            each.address,
            self._address(each.path, resource.address, each.key),
            "managed" if resource.mode == "managed" else "data",
            resource.type,
            Spot(*each.place),
            self._arguments(Object(each.arguments | each.meta), resource.type),
            self._why_undecided(each.address),
            _sure_types(each.arguments) if is_typed else {},
            # A provider's types are not known, so there the kept values may not be exact.
            [] if is_typed and is_kept else ignored_paths(resource),
            list(each.triggers),
            list(each.waits_for),
        )

    def _unseen(self, each: Unseen) -> Evaluated:
        address = self._address(each.path, each.name, each.key)
        arguments = self._arguments(each.arguments)
        why = each.why or self._why_undecided(each.address)
        return Evaluated(each.address, address, each.kind, "", Spot(*each.place), arguments, why)

    def _address(self, path: Path, name: str, key: Key) -> Address:
        steps = [*((f"module.{call}", own) for call, own in path), (name, key)]
        return tuple(
            Step(name, Keys(UNLISTED[own]) if own in UNLISTED else own) for name, own in steps
        )

    def _why_undecided(self, address: str) -> str:
        """Give the reason of the outermost undecided block that an instance is part of."""
        undecided = self._results.undecided
        ends = (at for at, mark in enumerate(f"{address}.") if mark in ".[") if undecided else ()
        found = next(filter(None, (undecided.get(address[:end]) for end in ends)), None)
        if found is None:
            return ""
        shown = self._publisher.undecided(found)
        return f"{shown.reason}. {_FIXES.get(found.cause.kind, shown.fix)}".rstrip()

    def _arguments(self, arguments: Object, resource_type: str = "") -> dict[str, Datum]:
        secrets = self._secrets.mask(as_data(arguments), resource_type)
        datum = self._origins.datum
        return {name: datum(value, secrets.get(name)) for name, value in arguments.items()}


def _sure_types(arguments: Object) -> dict[str, object]:
    given = (each for each in arguments.items() if not isinstance(unmarked(each[1])[0], Null))
    return {name: type_of(value) for name, value in given if not has_unsure_type(value)}
