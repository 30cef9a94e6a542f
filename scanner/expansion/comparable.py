"""Turn an expansion's results into the records that `diff` and `state` compare."""

from collections.abc import Callable, Collection
from typing import Any

from scanner.configuration.module import Module
from scanner.expansion.attributes import BUILT_IN_TYPE
from scanner.expansion.lifecycle import ignored_paths
from scanner.expansion.masking import as_data
from scanner.expansion.publishing import Publisher
from scanner.expansion.results import UNLISTED, Key, Path, Planned, Results, Unseen
from scanner.facts import model
from scanner.facts.evaluated import (
    Attribute,
    Datum,
    Derived,
    Evaluated,
    EvaluatedRoot,
    Fault,
    Hidden,
    Spot,
)
from scanner.lang.values import (
    Cause,
    Items,
    Marked,
    Members,
    Null,
    Object,
    Partial,
    Unknown,
    Value,
    is_wholly_known,
    type_of,
)
from scanner.secrets.values import Secrets
from scanner.terraform.addresses import Address, Keys, Step


class Comparable:
    """One side of one root. `names` are the root's directories, on this side and on the other."""

    def __init__(self, results: Results, secrets: Secrets, names: Collection[str]) -> None:
        """Make both sides before asking either: each teaches `secrets` about the other."""
        self._results, self._secrets, self._names = results, secrets, names
        self._publisher = Publisher(results, secrets=secrets)
        self._converted: dict[int, Datum] = {}

    def root(self, facts_of: Callable[[Module], model.Module]) -> EvaluatedRoot:
        results = self._results
        modules, sites = {}, {}
        for key, (module, site) in results.modules.items():
            names = tuple(f"module.{name}" for name in key)
            modules[names] = facts_of(module)
            if site:
                sites[names] = Spot(*site)
        instances = [*map(self._planned, results.instances), *map(self._unseen, results.unseen)]
        if results.root is None:
            return self._without_code()
        faults = [
            Fault(fault.address, problem.message, Spot(problem.file, problem.line))
            for fault in results.problems.values()
            if (problem := self._publisher.problem(fault))
        ]
        return EvaluatedRoot(modules, sites, instances, faults, self._gap())

    def _without_code(self) -> EvaluatedRoot:
        """A Terragrunt unit whose module is not at hand can be compared only by its inputs."""
        results, gap = self._results, self._gap()
        causes = [each.cause for each in results.undecided.values()]
        if gap is None or causes[0].kind != "module":
            return EvaluatedRoot({}, {}, [], [], gap)
        inputs = self._arguments(Object(results.named)) | {"(source)": causes[0].subject}
        name = "terraform.source"
        setting = Evaluated(name, (Step(name),), "setting", "", gap.spot, inputs, f"{gap.message}.")
        return EvaluatedRoot({}, {}, [setting], [], None)

    def _gap(self) -> Fault | None:
        """Any other undecided block has an instance that stands in for it."""
        for each in self._results.undecided.values():
            if not each.has_stand_in:
                shown = self._publisher.undecided(each)
                return Fault(shown.address, shown.reason, Spot(shown.file, shown.line))
        return None

    def _planned(self, each: Planned) -> Evaluated:
        resource = each.resource
        address = self._address(each.path, resource.address, each.key)
        arguments = self._arguments(each.arguments) | self._arguments(each.meta)
        is_typed = resource.type == BUILT_IN_TYPE
        known = {name: v for name, v in each.arguments.items() if is_typed and is_wholly_known(v)}
        return Evaluated(
            each.address,
            address,
            "managed" if resource.mode == "managed" else "data",
            resource.type,
            Spot(*each.place),
            arguments,
            self._why_undecided(each.address),
            {name: type_of(value) for name, value in known.items() if not isinstance(value, Null)},
            ignored_paths(resource),
            list(each.triggers),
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
        return f"{shown.reason}. {shown.fix}".rstrip()

    def _arguments(self, arguments: Object) -> dict[str, Datum]:
        secrets = self._secrets.mask(as_data(arguments))
        return {name: self._datum(value, secrets.get(name)) for name, value in arguments.items()}

    def _datum(self, value: Value, secrets: Any = None) -> Datum:
        if isinstance(value, Marked):
            return Hidden(self._datum(value.value), is_marked=True)
        if isinstance(value, Unknown):
            if id(value) not in self._converted:
                self._converted[id(value)] = self._unknown(value)
            return self._converted[id(value)]
        if secrets is True:
            return Hidden(self._datum(value), is_marked=False)
        if isinstance(value, Members):
            return {key: self._datum(value[key], secrets and secrets.get(key)) for key in value}
        if isinstance(value, Items):
            return list(map(self._datum, value, secrets or [None] * len(value)))
        plain: Datum = as_data(value)
        return plain

    def _unknown(self, value: Unknown) -> Datum:
        origin = value.origin
        source: Datum
        if isinstance(origin, Cause):
            root, owner = origin.owner or ("", "")
            if owner and root in self._names:
                source = Attribute(owner, origin.subject.removeprefix(owner))
            else:
                source = Derived(f"{root} {origin.subject}", ())
        else:
            name, inputs = origin or ("", ())
            source = Derived(name, tuple(map(self._input, inputs)))
        if isinstance(value, Partial) and value.members:
            return Derived("with", (source, self._datum(Object(value.members))))
        return source

    def _input(self, value: Value) -> Datum:
        """Many unknowns may come from one large collection."""
        if not isinstance(value, Items | Members):
            return self._datum(value)
        if id(value) not in self._converted:
            self._converted[id(value)] = self._datum(value)
        return self._converted[id(value)]
