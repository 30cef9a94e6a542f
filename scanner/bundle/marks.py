"""Say which of a plan's values are sensitive, by Terraform's marks and providers' schemas."""

from collections.abc import Mapping, Sequence
from typing import Any

from scanner.bundle.plan_json import PlanInstance
from scanner.secrets.masks import marks_any, under

SchemaMarks = Mapping[tuple[str, str, str], Sequence[str]]
"""The dotted paths of sensitive and write-only attributes, by provider name, mode and type."""


def schema_paths(schemas: SchemaMarks, provider: str, mode: str, type: str) -> Sequence[str]:
    """A provider is known by its last name, as forks and other registries share its secrets."""
    return schemas.get((provider.rpartition("/")[2], mode, type), ())


def mask_of(instance: PlanInstance, values: Any, mask: Any, schemas: SchemaMarks) -> Any:
    """Give Terraform's mask with the marks that it loses, and those of the provider's schema."""
    if instance.type == "terraform_data" and isinstance(mask, dict):
        mask = {**mask, "output": _union(mask.get("output"), mask.get("input"))}
    for path in schema_paths(schemas, instance.provider_name, instance.mode, instance.type):
        mask = _union(mask, path_mask(values, path.split(".")))
    return mask


def path_mask(value: Any, path: Sequence[str]) -> Any:
    """Mark a schema's path, which names neither list positions nor the keys of nested maps."""
    if not path:
        return True
    if isinstance(value, list):
        return [path_mask(item, path) for item in value]
    if not isinstance(value, dict):
        return None
    if path[0] in value:
        return {path[0]: path_mask(value[path[0]], path[1:])}
    if all(isinstance(member, dict) for member in value.values()):
        return {key: path_mask(member, path) for key, member in value.items()}
    return None


def _union(first: Any, second: Any) -> Any:
    if not (first and second):
        return first or second
    if isinstance(first, dict) and isinstance(second, dict):
        return {key: _union(first.get(key), second.get(key)) for key in first | second}
    if isinstance(first, list) and isinstance(second, list):
        positions = range(max(len(first), len(second)))
        return [_union(under(first, at), under(second, at)) for at in positions]
    return marks_any(first) or marks_any(second)
