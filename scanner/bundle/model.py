"""The types of a version 3 bundle. Its receiver refuses any other field."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

BUNDLE_VERSION = 3
MAX_RESOURCES = 20_000
MAX_REFERENCES = 100_000
REQUIRED_FIELDS = ("schema_version", "resources", "sanitization")


class Strict(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field with a default is left out while it holds it."""


class Resource(Strict, frozen=True, kw_only=True):
    """One instance. `values` are those after the change, less what is unknown or secret."""

    address: str
    module_address: str = ""
    mode: Literal["managed", "data"]
    type: str
    name: str
    provider_name: str = ""
    actions: list[str]
    values: dict[str, Any]


class Reference(Strict, frozen=True, kw_only=True):
    """An argument of `source` names `ref`: a resource, or a key of `symbols`."""

    source: str
    via: str
    block_type: str = ""
    block_index: Annotated[int, Meta(ge=-1)]
    ref: str


class Sanitization(Strict, frozen=True, kw_only=True):
    """How many values were removed as sensitive, and how many for their names."""

    profile: Literal["standard"]
    sensitive_paths_removed: Annotated[int, Meta(ge=0)]
    denied_keys_removed: Annotated[int, Meta(ge=0)]


class Bundle(Strict, frozen=True, kw_only=True):
    schema_version: Literal[3]
    terraform_version: str = ""
    terraform_format_version: str = ""
    resources: Annotated[list[Resource], Meta(max_length=MAX_RESOURCES)]
    references: Annotated[list[Reference], Meta(max_length=MAX_REFERENCES)]
    symbols: dict[str, list[str]]
    sanitization: Sanitization
