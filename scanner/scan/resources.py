"""Facts of `resource` and `data` blocks."""

from collections.abc import Sequence

from scanner.facts.model import Lifecycle, Resource
from scanner.hcl.blocks import Block
from scanner.scan.requirements import provider_of


def resource(block: Block) -> Resource:
    type, name = block.labels
    arguments = block.arguments
    lifecycles = block.blocks("lifecycle")
    protected = bool(lifecycles) and any(_is_on(each, "prevent_destroy") for each in lifecycles)
    return Resource(
        type, name, provider_of(block), "count" in arguments, "for_each" in arguments, protected
    )


def lifecycle(resources: Sequence[Block]) -> Lifecycle:
    used = [found for block in resources if (found := block.blocks("lifecycle"))]
    return Lifecycle(
        prevent_destroy=sum(any(_is_on(b, "prevent_destroy") for b in found) for found in used),
        ignore_changes=sum(any("ignore_changes" in b.arguments for b in found) for found in used),
        create_before_destroy=sum(
            any(_is_on(b, "create_before_destroy") for b in found) for found in used
        ),
    )


def is_disabled(block: Block) -> bool:
    count = block.value("count")
    return count in (0, "0") and count is not False


def _is_on(block: Block, setting: str) -> bool:
    return block.value(setting) is True
