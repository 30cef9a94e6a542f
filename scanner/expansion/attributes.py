"""What a reference to a resource gives: the attributes that the code sets, and unknown others."""

from msgspec.structs import replace

from scanner.facts.evaluated import BUILT_IN_TYPE
from scanner.lang.marks import marked, unmarked
from scanner.lang.types import ANY, STRING, has_any
from scanner.lang.unknowns import has_unsure_type
from scanner.lang.values import (
    EPHEMERAL,
    NULL,
    Cause,
    Items,
    Members,
    Null,
    Object,
    Partial,
    Tuple,
    Unknown,
    Value,
    type_of,
)
from scanner.loader.bodies import Body
from scanner.loader.module import ResourceBlock

BUILT_IN_ARGUMENTS = ("input", "triggers_replace")


def is_built_in(resource: ResourceBlock) -> bool:
    return resource.type == BUILT_IN_TYPE and resource.mode == "managed"


def attributes_of(resource: ResourceBlock, cause: Cause, arguments: Object) -> Value:
    """`cause` is that of the instance as a whole."""
    if is_built_in(resource):
        return _terraform_data(cause, arguments)
    if resource.mode == "data":
        # A map such as `tags` only filters what a data source finds, which may have more.
        kept = (name for name, value in arguments.items() if not isinstance(value, Members))
        arguments = Object({name: arguments[name] for name in kept})
    value = _partial(resource.body, cause, arguments)
    return marked(value, EPHEMERAL) if resource.mode == "ephemeral" else value


def _partial(body: Body, cause: Cause, arguments: Members) -> Partial:
    """The provider may fill in what is null, and add blocks where the code has none."""
    members = {}
    for name, given in arguments.items():
        value, marks = unmarked(given)
        if name in body.blocks and isinstance(value, Items):
            if value:
                blocks = _partial_blocks(body, name, cause, value)
                members[name] = marked(blocks, marks)
        elif not isinstance(value, Null):
            members[name] = given
    return Partial(ANY, cause, True, members=members)


def _partial_blocks(body: Body, name: str, cause: Cause, blocks: Items) -> Tuple:
    inner = Body(
        {}, {key: each for nested in body.blocks[name] for key, each in nested.body.blocks.items()}
    )
    return Tuple(
        [
            _partial(inner, replace(cause, subject=f"{cause.subject}.{name}[{index}]"), block)
            for index, block in enumerate(blocks)
            if isinstance(block, Members)
        ]
    )


def _terraform_data(cause: Cause, arguments: Object) -> Object:
    def after_apply(name: str, is_typed: bool) -> Cause:
        why = "which is known only after apply"
        return Cause("apply", f"{cause.subject}.{name}", why, is_typed, owner=cause.owner)

    given = arguments.get("input", NULL)
    output: Value = NULL
    if not isinstance(unmarked(given)[0], Null):
        type = type_of(given)
        is_typed = not (has_any(type) and has_unsure_type(given))
        output = Unknown(type, after_apply("output", is_typed))
    return Object(
        id=Unknown(STRING, after_apply("id", is_typed=True), not_null=True),
        input=given,
        output=output,
        triggers_replace=arguments.get("triggers_replace", NULL),
    )
