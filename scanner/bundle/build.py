"""Make a bundle from a plan, by copying only the fields that the bundle names."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.bundle.constants import configured_values
from scanner.bundle.marked import marked_values
from scanner.bundle.marks import SchemaMarks, mask_of
from scanner.bundle.model import MAX_RESOURCES, Bundle, Reference, Resource
from scanner.bundle.plan_json import Plan, PlannedChange, ResourceChange
from scanner.bundle.sanitize import Sanitizer
from scanner.bundle.wiring import wire
from scanner.errors import InputError
from scanner.secrets.collector import Collector
from scanner.secrets.copies import KnownSecrets

_ACTIONS = ("create", "update", "delete", "no-op", "read")


class Built(NamedTuple):
    bundle: Bundle
    warnings: list[str]


def build_bundle(plan: Plan, source: Path, schemas: SchemaMarks) -> Built:
    instances = _instances(plan)
    if len(instances) > MAX_RESOURCES:
        raise InputError(
            f"The plan has {len(instances):,} resources; a bundle holds at most "
            f"{MAX_RESOURCES:,}. Plan a part of it with -target, or split the root."
        )
    wiring = wire(plan.configuration, source)
    collector = Collector()
    configured = configured_values(plan, source, schemas)
    for value, mask in chain(marked_values(plan, schemas), configured):
        collector.search(value, mask)
    sanitizer = Sanitizer(KnownSecrets(collector.secrets))
    bundle = Bundle(
        schema_version=3,
        terraform_version=plan.terraform_version,
        terraform_format_version=plan.format_version,
        resources=[_resource(instance, sanitizer, schemas) for instance in instances],
        references=[_reference(reference, sanitizer) for reference in wiring.references],
        symbols={
            sanitizer.address(symbol): [sanitizer.address(target) for target in targets]
            for symbol, targets in wiring.symbols.items()
        },
        sanitization=sanitizer.counts(),
    )
    failed = ["Terraform failed to finish this plan, so resources may be missing."]
    return Built(bundle, [*(failed if plan.errored else []), *wiring.warnings])


def _instances(plan: Plan) -> list[ResourceChange]:
    """Give one change for each address. A deposed object yields to the current one."""
    found: dict[str, ResourceChange] = {}
    for each in plan.resource_changes:
        if each.mode != "ephemeral" and not (each.deposed and each.address in found):
            found[each.address] = each
    # A data source that was read while planning has no change, and is in the prior state alone.
    for module in plan.prior_state.values.root_module.modules():
        for data in module.resources:
            if data.mode == "data" and data.address not in found:
                found[data.address] = ResourceChange(
                    address=data.address,
                    module_address=module.address,
                    mode=data.mode,
                    type=data.type,
                    name=data.name,
                    provider_name=data.provider_name,
                    change=PlannedChange(
                        ["read"], after=data.values, after_sensitive=data.sensitive_values
                    ),
                )
    return list(found.values())


def _resource(instance: ResourceChange, sanitizer: Sanitizer, schemas: SchemaMarks) -> Resource:
    change = instance.change
    mask = mask_of(instance, change.after, change.after_sensitive, schemas)
    return Resource(
        address=sanitizer.address(instance.address),
        module_address=sanitizer.address(instance.module_address),
        mode="data" if instance.mode == "data" else "managed",
        type=instance.type,
        name=instance.name,
        provider_name=instance.provider_name,
        # The format has no `forget`, which leaves the real object as it is.
        actions=[action for action in change.actions if action in _ACTIONS] or ["no-op"],
        values=sanitizer.attributes(change.after, mask, change.after_unknown),
    )


def _reference(reference: Reference, sanitizer: Sanitizer) -> Reference:
    return replace(
        reference, source=sanitizer.address(reference.source), ref=sanitizer.address(reference.ref)
    )
