"""Find the recorded schema of the version after `--to`, and look things up in it."""

from functools import cached_property
from pathlib import Path

from scanner.analysis.repo.versions import provider_source
from scanner.errors import InputError
from scanner.facts import meta
from scanner.facts.provider_schemas import Members, ProviderSchema
from scanner.terraform.versions import Version, parse_version
from scanner.workflows.impact.versions import _nearest

RECORD = "In a root that has that version, run `tffacts providers .terraform/providers`."


class Shape:
    """`Members`, ready for lookups."""

    def __init__(self, members: Members, table: list["Shape"]) -> None:
        self._members, self._table = members, table

    @cached_property
    def names(self) -> frozenset[str]:
        members = self._members
        return frozenset(f"{members.required} {members.optional} {members.read_only}".split())

    @cached_property
    def required(self) -> list[str]:
        return self._members.required.split()

    def is_read_only(self, name: str) -> bool:
        return name in self._members.read_only.split()

    def is_block(self, name: str) -> bool:
        return name in self._members.blocks.split()

    def may_be_block(self, name: str) -> bool:
        return self.is_block(name) or name in self._members.either.split()

    def collection(self, name: str) -> tuple[str, ...]:
        """Give `list` or `map` if the member holds its objects in one."""
        if name in self._members.lists.split():
            return ("list",)
        return ("map",) if name in self._members.maps.split() else ()

    def inside(self, name: str) -> "Shape | None":
        index = self._members.inside.get(name)
        return None if index is None else self._table[index]


class NewSchema:
    def __init__(self, source: str, version: Version, schema: ProviderSchema) -> None:
        self.source, self.version = source, version
        self.types = {"resource": schema.resources, "data": schema.data_sources}
        self._table: list[Shape] = []
        self._table += [Shape(members, self._table) for members in schema.members]
        self.configuration = self.shape(schema.configuration)

    def shape(self, index: int | None) -> Shape | None:
        """Give a block's members, unless the snapshot lacks them, as one of release 0.1.0 does."""
        return None if index is None else self._table[index]


def recorded_schema(named: str, to: str, snapshots: Path) -> NewSchema:
    source, version = provider_source("", named), parse_version(to.strip().removeprefix("v"))
    # A repo on a git host has the same form as a provider in a private registry.
    hint = f" For a module, write git::https://{source}.git." if source.count("/") == 2 else ""
    if version is None:
        raise InputError(f"--to {to} is not a provider's version, such as 6.2.0.{hint}")
    snapshot, path = meta.read_provider_schemas(snapshots), snapshots / meta.PROVIDERS_FILE
    held = [(provider_source("", s.address), s) for s in (snapshot.providers if snapshot else ())]
    own = [schema for name, schema in held if name == source and schema.version]
    if not (found := [each for each in own if parse_version(each.version) == version]):
        if near := _nearest(str(version), sorted({each.version for each in own})):
            instead = f" The nearest recorded versions: {', '.join(near)}."
        else:
            others = ", ".join(sorted({name for name, _ in held} - {source}))
            instead = f" It has {others}." if others else ""
        cure = RECORD.replace("`", "'") + ("" if own else hint)
        raise InputError(f"{path} has no schema of {source} {version}.{instead} {cure}")
    schema = max(found, key=lambda each: bool(each.members))
    if not _is_sound(schema):
        raise InputError(f"{path} is damaged. Remove it, and run 'tffacts providers'.")
    return NewSchema(source, version, schema)


def _is_sound(schema: ProviderSchema) -> bool:
    types = (*schema.resources.values(), *schema.data_sources.values())
    nested = (index for each in schema.members for index in each.inside.values())
    indexes = {schema.configuration, *(each.members for each in types), *nested} - {None}
    return indexes <= set(range(len(schema.members)))
