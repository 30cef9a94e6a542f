"""Turn each item into the schemas that it holds, named by address and version."""

from collections.abc import Sequence
from pathlib import Path

from scanner.facts.provider_schemas import ProviderSchema
from scanner.lookups.providers import identity
from scanner.lookups.providers.identity import Identity
from scanner.lookups.providers.items import Item, ProviderBinary, SchemaFile, Unusable
from scanner.lookups.providers.plugin import ask
from scanner.lookups.providers.schema import ProviderError, reduced
from scanner.lookups.providers.schema_json import read_schemas


class SchemaReader:
    """`flags` are those of `--as`. A version of a provider is run once, however many copies."""

    def __init__(self, items: Sequence[Item], flags: list[Identity], timeout: float) -> None:
        self._flags = flags
        self._timeout = timeout
        self._asked: dict[Identity, ProviderSchema] = {}
        self._used: set[Identity] = set()
        # With one of each, the binary's file name need not say which flag is meant.
        self._sole_flag = flags[0] if len(flags) == len(items) == 1 else None

    @property
    def unused_flags(self) -> list[Identity]:
        return [flag for flag in self._flags if flag not in self._used]

    def read(self, item: Item) -> list[ProviderSchema]:
        match item:
            case SchemaFile(path):
                return self._from_json(path)
            case ProviderBinary(path):
                return [self._from_binary(path)]
            case Unusable(_, reason):
                raise ProviderError(reason)

    def _from_json(self, path: Path) -> list[ProviderSchema]:
        locked, schemas = identity.locked_near(path), []
        for address, provider in read_schemas(path).items():
            found = identity.of_address(address, locked) or identity.of_address(
                address, self._flags
            )
            if found:
                self._used.add(found)
            schemas.append(reduced(provider, address, found.version if found else ""))
        return schemas

    def _from_binary(self, path: Path) -> ProviderSchema:
        found = (
            identity.from_layout(path)
            or identity.of_binary(path, identity.locked_near(path), self._flags)
            or self._sole_flag
        )
        if found is None:
            raise ProviderError(
                "has no address or version in its path or in a lock file. "
                "Give it alone, with --as ADDRESS@VERSION."
            )
        self._used.add(found)
        if found not in self._asked:
            self._asked[found] = reduced(ask(path, self._timeout), *found)
        return self._asked[found]
