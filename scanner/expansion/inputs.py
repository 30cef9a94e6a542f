"""The values of a root's variables: its .tfvars files, and those that the user gives."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scanner.expansion.module_scope import ModuleScope
from scanner.expansion.results import FAILED, FoundProblem
from scanner.expansion.variables import GivenValue
from scanner.files.reading import MAX_FILE_BYTES
from scanner.hcl.parser import parse_expression
from scanner.hcl.parser.templates import normalized
from scanner.hcl.problems import BadSyntax
from scanner.lang.constraints import TypeConstraint
from scanner.lang.errors import Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.types import ANY, PRIMITIVES
from scanner.lang.values import Cause, Unknown, Value
from scanner.loader.bodies import Expression, SourcePlace, arguments_of
from scanner.loader.tfvars import VariableFile, loaded_by_itself, read_variable_file
from scanner.loader.variables import VariableBlock
from scanner.repos.tree import Unread, join


class Assignment(NamedTuple):
    """A `--var NAME=TEXT`."""

    name: str
    text: str


class TerragruntInputs(NamedTuple):
    """Values that Terragrunt gives."""

    give: Callable[[ModuleScope], dict[str, GivenValue]]
    is_weakest: bool
    """Whether they come through the environment, so that even terraform.tfvars overrides them."""


Input = VariableFile | Assignment | TerragruntInputs


def given_to_root(root: ModuleScope, inputs: Sequence[Input]) -> dict[str, GivenValue]:
    """Each source overrides those before it."""
    given: dict[str, GivenValue] = {}
    variables = root.module.variables
    for source in sorted((*_own_files(root), *inputs), key=_overrides_environment):
        if isinstance(source, TerragruntInputs):
            given |= source.give(root)
        elif isinstance(source, Assignment):
            if variable := variables.get(source.name):
                work = partial(assigned, source, variable, root)
                given[source.name] = _at(variable.place, work, root)
        elif source.body is None:
            place, value = _unread(source, root)
            given |= dict.fromkeys(variables, _at(place, partial(_just, value), root))
        else:
            for name, line in arguments_of(source.body).items():
                given[name] = GivenValue(partial(_constant, line, root), line.place, root)
    return given


def _overrides_environment(source: Input) -> bool:
    return not (isinstance(source, TerragruntInputs) and source.is_weakest)


def _at(
    place: SourcePlace, work: Callable[[TypeConstraint], Value], root: ModuleScope
) -> GivenValue:
    return GivenValue(work, lambda: place, root)


def _just(value: Value, constraint: TypeConstraint) -> Value:
    return value


def _own_files(root: ModuleScope) -> Iterator[VariableFile]:
    tree, directory = root.located.package.tree, root.module.directory
    listing = tree.listing(directory)
    names = [] if isinstance(listing, Unread) else loaded_by_itself(listing.files)
    paths = [join(directory, name) for name in names]
    root.run.results.paths_read.update(paths)
    return map(read_variable_file, paths, tree.read(paths, MAX_FILE_BYTES))


def _unread(file: VariableFile, root: ModuleScope) -> tuple[SourcePlace, Value]:
    """A file that can't be read may set any variable."""
    place = SourcePlace(file.name, file.line)
    if file.is_invalid:
        root.run.results.report(FoundProblem(place, "", file.fault))
        return place, FAILED
    return place, Unknown(ANY, Cause("outside", file.name, f"which {file.fault}"))


def _constant(line: Expression, root: ModuleScope, constraint: TypeConstraint) -> Value:
    try:
        return evaluate(line.constant_node(), root.run.constants())
    except Invalid as error:
        return root.fail(line.place(error.at), error.message)


def assigned(
    assignment: Assignment, variable: VariableBlock, root: ModuleScope, constraint: TypeConstraint
) -> Value:
    """The text is a string, unless the variable's type needs more than one."""
    if variable.type is None or constraint.type.kind in PRIMITIVES:
        return normalized(assignment.text)
    try:
        return evaluate(parse_expression(assignment.text), root.run.constants())
    except (Invalid, BadSyntax):
        clause = 'the value given must be written as in a .tfvars file, such as ["a"] or {a = 1}'
        return root.fail(variable.place, clause)
