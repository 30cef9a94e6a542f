"""`templatefile` and `templatestring`. A template sees only its variables and the functions."""

import copy
import re
from collections import ChainMap
from collections.abc import Mapping
from typing import NoReturn
from weakref import WeakKeyDictionary

from scanner.hcl import grammar
from scanner.hcl.parser import Node, nodes, parse_template
from scanner.hcl.parser.templates import normalized
from scanner.hcl.problems import BadSyntax, too_deep
from scanner.lang.budget import Budget
from scanner.lang.calling import Function, Parameter, call, function
from scanner.lang.conversion import convert
from scanner.lang.errors import Exhausted, Invalid, Unsure
from scanner.lang.evaluation import evaluate, evaluate_leniently
from scanner.lang.functions.files import file
from scanner.lang.functions.opentofu import OPENTOFU
from scanner.lang.marks import unmarked
from scanner.lang.references import references
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, STRING
from scanner.lang.values import NULL, Cause, Members, Null, Unknown, Value

TOO_DEEP = "the limit on nesting in an expression"

_VARIABLES = Parameter(ANY, partly_unknown=True)
_ANYTHING = Parameter(ANY, null=True, unknown=True, untyped=True)
_TEMPLATE_FUNCTIONS = ("templatefile", "templatestring")
_FILE_FUNCTIONS = (
    *("file", "fileexists", "fileset", "filebase64", "filemd5", "filesha1", "filesha256"),
    *("filesha512", "filebase64sha256", "filebase64sha512"),
)
_MAX_NESTING = 20
_STEPS_PER_RENDERING = 20
_NAME = re.compile(grammar.ANY_NAME).fullmatch
_EVALUATED: dict[str, Function] = {}

# Each text's tree, and where it first uses each variable. A budget pays for a text once.
_PARSED: WeakKeyDictionary[Budget, dict[str, tuple[Node, dict[str, int]]]] = WeakKeyDictionary()


def _refusals(names: tuple[str, ...], why: str) -> dict[str, Function]:
    def refuse(*arguments: Value) -> NoReturn:
        raise Invalid(why)

    table: dict[str, Function] = {}
    for name in names:
        function(name, rest=_ANYTHING, table=table)(refuse)
    return table


_NO_TEMPLATES = _refusals(_TEMPLATE_FUNCTIONS, "a template must not render another, or itself")
_NO_FILES = _NO_TEMPLATES | _refusals(_FILE_FUNCTIONS, "templatestring lets no template read files")


@function("templatefile", STRING, _VARIABLES, never_null=False, takes_scope=True)
def templatefile(scope: Scope, path: str, variables: Value) -> "Value | Cause":
    text = file(scope, path)
    return text if isinstance(text, Cause) else _rendered(scope, text, variables, _NO_TEMPLATES)


@function("templatestring", takes_call=True)
def templatestring(scope: Scope, node: nodes.Call) -> Value:
    """Terraform takes the template only from a reference, so this needs the call as written."""
    if node.expands_last:
        return Unknown(
            ANY, Cause("limit", "templatestring()", "whose arguments end in ...", may_fail=True)
        )
    if len(node.arguments) != 2:
        return scope.fail(node, "templatestring takes a template and its variables")
    first, second = node.arguments
    variables = evaluate_leniently(second, scope)
    before = len(scope.errors)
    text = evaluate_leniently(first, scope) if _is_reference(first) else NULL
    if isinstance(unmarked(variables)[0], Unknown):
        scope.take_errors(before)  # Terraform then never looks at the template.
    try:
        result = call(_EVALUATED["templatestring"], [text, variables], scope.budget, scope)
    except Invalid as error:
        return scope.fail(node, f"templatestring fails: {error.message}", text, variables)
    scope.environment.note_call("templatestring", [text, variables], result)
    return result


def _is_reference(node: Node) -> bool:
    while isinstance(node, (nodes.Attribute, nodes.Index, nodes.Splat)):
        node = node.source
    return isinstance(node, nodes.Reference)


@function(
    "templatestring", _ANYTHING, _VARIABLES, returns=STRING, takes_scope=True, table=_EVALUATED
)
def _evaluated_templatestring(scope: Scope, text: Value, variables: Value) -> Value:
    if isinstance(text, Unknown):
        return Unknown(STRING)
    if not isinstance(text, str):
        raise Invalid("the template must be a reference to a string, such as local.template")
    return convert(_rendered(scope, text, variables, _NO_FILES), STRING)


@function("templatefile", STRING, _VARIABLES, never_null=False, takes_scope=True, table=OPENTOFU)
def opentofu_templatefile(scope: Scope, path: str, variables: Value) -> "Value | Cause":
    """OpenTofu lets a template render others, and itself."""
    text = file(scope, path)
    return text if isinstance(text, Cause) else _rendered(scope, text, variables, {})


@function("templatestring", STRING, _VARIABLES, never_null=False, takes_scope=True, table=OPENTOFU)
def opentofu_templatestring(scope: Scope, text: str, variables: Value) -> Value:
    return _rendered(scope, text, variables, {})


def is_name(word: str) -> bool:
    return bool(_NAME(word)) and grammar.is_name(word)


def _rendered(scope: Scope, text: str, variables: Value, refused: Mapping[str, Function]) -> Value:
    if not isinstance(variables, Members):
        raise Invalid("the variables must be a map or an object")
    if not all(map(is_name, variables)):
        raise Invalid("each key of the variables must be a name, with no space or dot in it")
    text = normalized(text).removeprefix("\ufeff")
    inner = _inner_scope(scope, variables, refused)
    try:
        tree, uses = _parsed(text, scope.budget)
        for name, at in uses.items():
            if name not in variables:
                raise Invalid("a variable is used that the second argument does not set", at)
        value = evaluate(tree, inner)
    except Invalid as error:
        line = text.count("\n", 0, error.at) + 1
        # A name in a message is a piece of the template, which may hold secrets.
        message = re.sub('"[^"]*"', '"..."', error.message)
        raise Invalid(f"on line {line} of the template, {message}") from None
    except RecursionError:
        raise Exhausted(TOO_DEEP) from None
    scope.is_guessing |= inner.is_guessing
    if refused and isinstance(unmarked(value)[0], Null):  # OpenTofu refuses nothing.
        raise Invalid("the template gives null")
    return value


def _inner_scope(scope: Scope, variables: Members, refused: Mapping[str, Function]) -> Scope:
    scope.budget.spend(_STEPS_PER_RENDERING)
    environment = copy.copy(scope.environment)
    outer = environment.functions
    tables = outer.maps if isinstance(outer, ChainMap) else [outer]
    if len(tables) > _MAX_NESTING:
        raise Exhausted(f"the limit of {_MAX_NESTING} templates that render one another")
    environment.functions = ChainMap(refused, *tables)  # type: ignore[arg-type]
    inner = Scope(environment, variables)
    inner.is_guessing = scope.is_guessing
    return inner


def _parsed(text: str, budget: Budget) -> tuple[Node, dict[str, int]]:
    parsed = _PARSED.setdefault(budget, {})
    if text not in parsed:
        budget.spend(2 * len(text))
        if re.search("\r(?!\n)", text):
            raise Unsure("whose template has a carriage return that ends no line")
        try:
            tree = parse_template(text)
        except BadSyntax as error:
            raise _syntax_error(error) from None
        uses: dict[str, int] = {}
        for reference in references(tree):
            uses.setdefault(reference.name, reference.start)
        parsed[text] = tree, uses
    return parsed[text]


def _syntax_error(error: BadSyntax) -> Invalid | Exhausted:
    if error.summary == too_deep(0).summary:
        return Exhausted(TOO_DEEP)
    return Invalid(f"the syntax is wrong. {error.detail.removesuffix('.')}", error.shown_at)
