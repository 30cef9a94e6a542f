"""A `variable` block, and the conditions that it and other blocks can state."""

from typing import NamedTuple

from scanner.hcl.blocks import Block
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.nodes import Literal
from scanner.lang.constraints import UNCONSTRAINED, TypeConstraint, read_constraint
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.scope import Scope
from scanner.lang.values import EPHEMERAL, SENSITIVE, Value
from scanner.loader.bodies import Expression, arguments_of, place_of


class Condition(NamedTuple):
    """A `validation`, a `precondition` or a `postcondition`."""

    kind: str
    test: Expression
    message: Expression | None


def conditions_in(block: Block | None, kind: str) -> list[Condition]:
    if not (block and (blocks := block.blocks(kind))):
        return []
    return [
        Condition(kind, each["condition"], each.get("error_message"))
        for each in map(arguments_of, blocks)
        if "condition" in each
    ]


def is_switched_on(block: Block, name: str) -> bool:
    """Whatever is not plainly false counts, which is the safe side for `sensitive`."""
    return name in block.arguments and block.value(name) not in (None, False, "false")


class VariableBlock:
    def __init__(self, block: Block) -> None:
        [self.name] = block.labels
        self.place = place_of(block)
        arguments = arguments_of(block)
        self.type, self.default = arguments.get("type"), arguments.get("default")
        self.is_nullable = "nullable" not in arguments or is_switched_on(block, "nullable")
        self.marks = (SENSITIVE if is_switched_on(block, "sensitive") else 0) | (
            EPHEMERAL if is_switched_on(block, "ephemeral") else 0
        )
        self.validations = conditions_in(block, "validation")
        self._constraint: TypeConstraint | None = None if self.type else UNCONSTRAINED
        self._default: Value | None = None

    def default_value(self, constraint: TypeConstraint, constants: Scope) -> Value:
        """Raise `Invalid` if the default is no constant of the variable's type."""
        if self._default is None:
            assert self.default is not None
            self._default = constraint.fit(evaluate(self.default.constant_node(), constants))
        return self._default

    def constraint(self, constants: Scope) -> TypeConstraint:
        """Raise `Invalid` if the type is none."""
        if self._constraint is None:
            assert self.type is not None
            self._constraint = _read_type(self.type, constants)
        return self._constraint


def _read_type(type: Expression, constants: Scope) -> TypeConstraint:
    node = type.constant_node()
    if isinstance(node, Literal) and isinstance(node.value, str):
        if not type.is_json:
            raise Invalid("Terraform no longer accepts a type in quotes. Remove them")
        node = parse_expression(node.value)
    return read_constraint(node, constants)
