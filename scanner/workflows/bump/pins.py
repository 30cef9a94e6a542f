"""A pin: a place where a version is written, and whether `bump` can change it."""

from collections.abc import Iterator
from typing import NamedTuple

from scanner.loader.editable import EditableBody, EditableExpression, Splice
from scanner.terraform.bumping import Stays


class User(NamedTuple):
    """A directory's call, or with no `call`, its Terragrunt unit or its use of a provider."""

    directory: str
    call: str = ""


class Pin(NamedTuple):
    """`path` may be a symlink. `outcome` is the change, or else why there is none."""

    path: str
    line: int
    users: tuple[User, ...]
    outcome: Splice | Stays | str


def generated_in(file: EditableBody) -> Iterator[EditableExpression]:
    """Give the text of each file that a Terragrunt file generates."""
    return filter(None, (body.argument("contents") for body in file.blocks("generate", 1)))


def pin_of(path: str, at: EditableExpression, users: tuple[User, ...], new: str | Stays) -> Pin:
    """`new` is what the expression's string becomes."""
    return Pin(path, at.line, users, new if isinstance(new, Stays) else at.splice(new))
