"""What expressions evaluate to. Strings, bools and whole numbers are Python's own.

No value is changed once it is built. Python holds `True` equal to 1, so compare values with
`equality.equal`, and test for a number with `is_number`. `collections` builds lists, sets and maps.
"""

from typing import Literal, NamedTuple, TypeAlias, TypeGuard

from msgspec import Struct

from scanner.lang.budget import CHARACTERS_PER_STEP, STEPS_FOR_ONE
from scanner.lang.errors import Exhausted
from scanner.lang.numbers import NUMBER_TYPES, Number, Real
from scanner.lang.types import ANY, BOOL, NUMBER, STRING, Type, object_type, tuple_type

Value: TypeAlias = "str | bool | int | Real | Null | Unknown | Marked | Items | Members"

CauseKind = Literal[
    "variable",
    "workspace",
    "provider",
    "apply",
    "module",
    "engine",  # Only OpenTofu has it.
    "outside",  # It depends on the machine: a file out of the repo, or the environment.
    "secret",
    "error",
    "limit",
]

SENSITIVE, EPHEMERAL = 1, 2
"""Marks are a set of these bits."""

_MAX_DEPTH = 250


class Null(Struct, frozen=True):
    type: Type


NULL = Null(ANY)


class Cause(Struct, frozen=True):
    """Where an unknown value starts, such as a variable that has no value."""

    kind: CauseKind
    subject: str
    """What is unknown, as the code would name it: `var.region`, `timestamp()`."""
    why: str
    """It follows the subject and a comma: `which only the provider knows`."""
    is_typed: bool = False
    """Whether its type is the one that Terraform sees. If not, no error about that type is sure."""
    may_fail: bool = False
    """Whether Terraform may find an error in the call that gave it, which tffacts can't tell."""
    owner: tuple[str, str] | None = None
    """For an attribute of an instance: its root and its address, which `subject` starts with."""


class Derivation(NamedTuple):
    """How an unknown value came from others: by an operator, a function or an index."""

    name: str
    inputs: tuple[Value, ...]


class Unknown(Struct, frozen=True, eq=False):
    """A value that the code alone doesn't give, with what is known about it all the same."""

    type: Type
    origin: Cause | Derivation | None = None
    not_null: bool = False
    prefix: str = ""
    low: Number | None = None
    high: Number | None = None
    """The least and the most that a number, or a collection's length, can be."""


class Partial(Unknown, frozen=True, eq=False, kw_only=True):
    """An object that only a provider knows whole: a resource, or a block in one."""

    members: "dict[str, Value]"
    """The attributes that are known to exist, because the code sets them."""


class Marked(Struct, frozen=True, eq=False):
    """`value` itself is never a `Marked`, though it may hold some."""

    value: Value
    marks: int


class Summary(Struct, frozen=True, gc=False):
    """What a value holds at any depth. Its `size` is the steps that it takes to go through it."""

    size: int
    depth: int
    has_unknown: bool
    marks: int


class Items(list[Value]):
    summary: Summary | None = None
    type: Type | None = None


class Tuple(Items):
    pass


class List(Items):
    type: Type


class Set(Items):
    """Its items are distinct, in Terraform's order, and have no marks."""

    type: Type


class Members(dict[str, Value]):
    """The keys are in any order. Terraform goes through them sorted."""

    summary: Summary | None = None
    type: Type | None = None


class Object(Members):
    pass


class Map(Members):
    type: Type


def is_number(value: Value) -> TypeGuard[Number]:
    return type(value) in NUMBER_TYPES


_PRIMITIVE_TYPES: dict[type, Type] = {str: STRING, bool: BOOL} | dict.fromkeys(NUMBER_TYPES, NUMBER)


def type_of(value: Value) -> Type:
    if isinstance(value, (str, int, Real)):
        return _PRIMITIVE_TYPES[type(value)]
    if isinstance(value, Marked):
        return type_of(value.value)
    if isinstance(value, (Null, Unknown)):
        return value.type
    if value.type is None:
        summary_of(value)  # It refuses a value that is too large to go through.
        if isinstance(value, Items):
            value.type = tuple_type([type_of(item) for item in value])
        else:
            value.type = object_type({name: type_of(item) for name, item in value.items()})
    return value.type


_SMALL = Summary(1, 0, False, 0)
_UNKNOWN = Summary(1, 0, True, 0)
_REAL = Summary(50, 0, False, 0)
"""To compare or convert a fraction is to spell it, which is slow."""


def summary_of(value: Value) -> Summary:
    """A collection remembers its summary, so parts that are shared are gone through once."""
    if isinstance(value, (Items, Members)):
        if value.summary is None:
            value.summary = _summarize(value)
        return value.summary
    if isinstance(value, str):
        return Summary(1 + len(value) // CHARACTERS_PER_STEP, 0, False, 0)
    if isinstance(value, Marked):
        inner = summary_of(value.value)
        return Summary(inner.size, inner.depth, inner.has_unknown, inner.marks | value.marks)
    return _UNKNOWN if isinstance(value, Unknown) else _REAL if type(value) is Real else _SMALL


def _summarize(collection: Items | Members) -> Summary:
    size, depth, has_unknown, marks, characters = 1 + len(collection), 0, False, 0, 0
    if isinstance(collection, Members):
        characters = sum(map(len, collection))
    for item in collection.values() if isinstance(collection, Members) else collection:
        if type(item) is str:
            characters += len(item)
        elif (inner := summary_of(item)) is not _SMALL:
            size += inner.size
            depth = max(depth, inner.depth)
            has_unknown |= inner.has_unknown
            marks |= inner.marks
    size += characters // CHARACTERS_PER_STEP
    if size > STEPS_FOR_ONE:
        raise Exhausted("the limit on the size of a value")
    if depth >= _MAX_DEPTH:
        raise Exhausted(f"the limit of {_MAX_DEPTH} levels in a value")
    return Summary(size, depth + 1, has_unknown, marks)


def is_wholly_known(value: Value) -> bool:
    return not summary_of(value).has_unknown
