"""Give the values of a plan's resources and outputs, each with its mask."""

from collections.abc import Iterator
from typing import Any

from scanner.bundle.marks import SchemaMarks, mask_of
from scanner.bundle.plan_json import Plan

Marked = tuple[Any, Any]
"""A value and its mask."""


def marked_values(plan: Plan, schemas: SchemaMarks) -> Iterator[Marked]:
    """Give the values of all resources and outputs, before and after."""
    deferred = [each.resource_change for each in plan.deferred_changes]
    for resource in (*plan.resource_changes, *plan.resource_drift, *deferred):
        change = resource.change
        yield change.before, mask_of(resource, change.before, change.before_sensitive, schemas)
        yield change.after, mask_of(resource, change.after, change.after_sensitive, schemas)
    for name, change in plan.output_changes.items():
        yield {name: change.before}, {name: change.before_sensitive}
        yield {name: change.after}, {name: change.after_sensitive}
    for state in (plan.planned_values, plan.prior_state.values):
        for name, output in state.outputs.items():
            yield {name: output.value}, output.sensitive and {name: True}
        for module in state.root_module.modules():
            for each in module.resources:
                yield each.values, mask_of(each, each.values, each.sensitive_values, schemas)
