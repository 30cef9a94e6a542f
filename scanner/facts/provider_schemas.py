"""The types of the provider snapshot: the little of each provider's schema that tffacts uses."""

from scanner.facts.model import Record

PROVIDERS_VERSION = 1


class Members(Record, frozen=True):
    """What a block or an object holds. Each text is names with spaces between, to load quickly.

    A member is in one of `required`, `optional` and `read_only`. Those in `blocks` are written as
    blocks, those in `either` as blocks or as arguments, and the rest as arguments. A member in
    `inside` is an object with the `members` at that index, or one of the `lists` or `maps` of them.
    """

    required: str = ""
    optional: str = ""
    read_only: str = ""
    blocks: str = ""
    either: str = ""
    lists: str = ""
    maps: str = ""
    inside: dict[str, int] = {}


class TypeSchema(Record, frozen=True):
    """A resource or data source type. Attributes are named by sorted, dotted paths.

    `members` is an index into the provider's. Release 0.1.0 recorded none.
    """

    schema_version: int = 0
    deprecated: bool = False
    deprecated_attributes: list[str] = []
    sensitive: list[str] = []
    write_only: list[str] = []
    members: int | None = None


class ProviderSchema(Record, frozen=True):
    """One version of the provider at `host/namespace/type`. `version` is empty if unknown.

    `members` holds each distinct block once. `configuration` is the index of the `provider` block.
    """

    address: str
    version: str
    resources: dict[str, TypeSchema]
    data_sources: dict[str, TypeSchema]
    configuration: int | None = None
    members: list[Members] = []


class ProviderSchemas(Record, frozen=True):
    """The whole of `meta/providers.json`."""

    schema_version: int
    providers: list[ProviderSchema]
