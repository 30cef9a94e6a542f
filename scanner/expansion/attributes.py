"""What a reference to a resource gives: the attributes that the code sets, and unknown others."""

from scanner.configuration.bodies import Body
from scanner.configuration.module import Resource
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

BUILT_IN_TYPE = "terraform_data"
BUILT_IN_ARGUMENTS = ("input", "triggers_replace")


def is_built_in(resource: Resource) -> bool:
    return resource.type == BUILT_IN_TYPE and resource.mode == "managed"


def attributes_of(resource: Resource, address: str, arguments: Object) -> Value:
    if is_built_in(resource):
        return _terraform_data(address, arguments)
    if resource.mode == "data":
        # A map such as `tags` only filters what a data source finds, which may have more.
        kept = (name for name, value in arguments.items() if not isinstance(value, Members))
        arguments = Object({name: arguments[name] for name in kept})
    value = _partial(resource.body, address, arguments)
    return marked(value, EPHEMERAL) if resource.mode == "ephemeral" else value


def _partial(body: Body, address: str, arguments: Members) -> Partial:
    """The provider may fill in what is null, and add blocks where the code has none."""
    members = {}
    for name, given in arguments.items():
        value, marks = unmarked(given)
        if name in body.blocks and isinstance(value, Items):
            if value:
                blocks = _partial_blocks(body, name, f"{address}.{name}", value)
                members[name] = marked(blocks, marks)
        elif not isinstance(value, Null):
            members[name] = given
    cause = Cause("provider", address, "which only the provider knows")
    return Partial(ANY, cause, True, members=members)


def _partial_blocks(body: Body, name: str, address: str, blocks: Items) -> Tuple:
    inner = Body(
        {}, {key: each for nested in body.blocks[name] for key, each in nested.body.blocks.items()}
    )
    return Tuple(
        [
            _partial(inner, f"{address}[{index}]", block)
            for index, block in enumerate(blocks)
            if isinstance(block, Members)
        ]
    )


def _terraform_data(address: str, arguments: Object) -> Object:
    why = "which is known only after apply"
    given = arguments.get("input", NULL)
    output: Value = NULL
    if not isinstance(unmarked(given)[0], Null):
        type = type_of(given)
        is_typed = not (has_any(type) and has_unsure_type(given))
        output = Unknown(type, Cause("apply", f"{address}.output", why, is_typed))
    return Object(
        id=Unknown(STRING, Cause("apply", f"{address}.id", why, is_typed=True), not_null=True),
        input=given,
        output=output,
        triggers_replace=arguments.get("triggers_replace", NULL),
    )
