"""The types of the provider snapshot: the little of each provider's schema that tffacts uses."""

from scanner.facts.model import Record

PROVIDERS_VERSION = 1


class TypeSchema(Record, frozen=True):
    """A resource or data source type. Attributes are named by sorted, dotted paths."""

    schema_version: int = 0
    deprecated: bool = False
    deprecated_attributes: list[str] = []
    sensitive: list[str] = []
    write_only: list[str] = []


class ProviderSchema(Record, frozen=True):
    """One version of the provider at `host/namespace/type`. `version` is empty if unknown."""

    address: str
    version: str
    resources: dict[str, TypeSchema]
    data_sources: dict[str, TypeSchema]


class ProviderSchemas(Record, frozen=True):
    """The whole of `meta/providers.json`."""

    schema_version: int
    providers: list[ProviderSchema]
