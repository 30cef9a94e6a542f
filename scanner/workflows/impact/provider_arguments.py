"""Check a block's arguments and nested blocks against a provider's schema."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from scanner.analysis.impact.provider_model import Kind
from scanner.hcl.blocks import Block, Computed
from scanner.hcl.reader.native import NativeBlock
from scanner.loader.bodies import SourcePlace, place_of
from scanner.loader.overrides import Overridden
from scanner.workflows.impact.provider_schema import Shape

_DYNAMIC = "dynamic"
_ESCAPE = "_"
"""The block that holds a provider's arguments whose names are those of meta-arguments."""


class Mismatch(NamedTuple):
    kind: Kind
    subject: str
    message: str
    fix: str
    place: SourcePlace
    is_certain: bool = True


class _Setting(NamedTuple):
    """A name that a block sets: in `holder` as an argument, or else as blocks with `bodies`."""

    place: SourcePlace
    holder: Block | None
    bodies: list[Block]


def argument_mismatches(
    block: Block, shape: Shape, path: str, meta: Collection[str] = (), *, is_complete: bool = True
) -> Iterator[Mismatch]:
    """Check a block's arguments. A missing required one counts only if it `is_complete`."""
    settings: dict[str, _Setting] = {}
    layers = block.layers if isinstance(block, Overridden) else [block]
    in_base: set[str] = set()
    for layer in layers:
        own = _settings(layer, shape)
        settings |= {name: each for name, each in own.items() if name not in (*meta, _ESCAPE)}
        for escaped in layer.blocks(_ESCAPE):
            settings |= _settings(escaped, shape)
        if layer is layers[0]:
            in_base.update(settings)
    for name, setting in settings.items():
        if mismatch := _mismatch(name, setting, shape, f"{path}.{name}"):
            yield mismatch
        elif inside := shape.inside(name):
            for body in setting.bodies:
                yield from argument_mismatches(body, inside, f"{path}.{name}")
    for name in shape.required if is_complete else ():
        # Terraform looks for a required argument before it applies overrides.
        if name not in (settings if shape.is_block(name) else in_base):
            yield Mismatch("argument", f"{path}.{name}", "is required.", "Set it.", place_of(block))


def _mismatch(name: str, setting: _Setting, shape: Shape, subject: str) -> Mismatch | None:
    place, holder, _ = setting
    if name not in shape.names:
        fix = "Remove it. The provider's upgrade guide says what takes its place."
        return Mismatch("argument", subject, "is set, and this version lacks it.", fix, place)
    if shape.is_read_only(name):
        value = holder.value(name) if holder else True
        if value is None:
            return None
        # In JSON an expression is a string.
        if isinstance(value, Computed) or (isinstance(value, str) and value.startswith("${")):
            message = "is read-only, so it fails unless its value is null."
            return Mismatch("argument", subject, message, "Remove it.", place, is_certain=False)
        return Mismatch("argument", subject, "is set, and is read-only.", "Remove it.", place)
    if holder is None and not shape.may_be_block(name):
        fix = f"Write it as `{name} = ...`."
        return Mismatch("argument", subject, "is an argument, not a block.", fix, place)
    if holder is not None and shape.is_block(name):
        fix = f"Write it as `{name} {{ ... }}`."
        return Mismatch("argument", subject, "is a block, not an argument.", fix, place)
    return None


def _settings(block: Block, shape: Shape) -> dict[str, _Setting]:
    found: dict[str, _Setting] = {}

    def add_blocks(name: str, place: SourcePlace, bodies: Sequence[Block]) -> None:
        found.setdefault(name, _Setting(place, None, [])).bodies.extend(bodies)

    is_native = isinstance(block, NativeBlock)
    for name in block.arguments:
        place = SourcePlace(block.source.name, block.line_of(name))
        if not is_native and shape.is_block(name):  # Only the schema tells a block in JSON.
            add_blocks(name, place, block.blocks(name, shape.collection(name).count("map")))
        elif is_native or name != _DYNAMIC:
            found[name] = _Setting(place, block, [])
    for child in block.children if isinstance(block, NativeBlock) else ():
        if child.type != _DYNAMIC:
            add_blocks(
                child.type, SourcePlace(block.source.name, child.line), [child.within(block.source)]
            )
    for dynamic in block.blocks(_DYNAMIC, 1):
        if dynamic.labels:
            add_blocks(dynamic.labels[0], place_of(dynamic), dynamic.blocks("content"))
    return found
