"""Give our evaluator's verdict on an expression, with the same prelude that Terraform has."""

import functools
import posixpath
import traceback
from decimal import Decimal

from msgspec import structs

from scanner.hcl.parser import parse_expression
from scanner.hcl.problems import BadSyntax
from scanner.lang import values as v
from scanner.lang.budget import Budget
from scanner.lang.constraints import read_constraint
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.functions import BUILT_IN
from scanner.lang.marks import marked
from scanner.lang.numbers import exact, number_text
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY, COLLECTIONS
from tests.lang.oracle import prelude
from tests.lang.oracle.verdicts import Part, Verdict

_MARKS = {None: 0, "sensitive": v.SENSITIVE, "ephemeral": v.EPHEMERAL}


def as_in_a_table(expression):
    """Give our verdict as the tables of recorded cases spell Terraform's."""
    verdict = our_verdict(expression)
    is_error = verdict.value is None and not verdict.crashed
    return "error" if is_error else str(verdict)


def our_verdict(text):
    try:
        scope = Scope(_Prelude(Budget(), BUILT_IN, _Files()))
        if variable := prelude.split_variable(text):
            return Verdict(_part(_fitted(variable[1], variable[2], scope)))
        return Verdict(_part(evaluate(parse_expression(text), scope)))
    except Invalid as error:
        return Verdict(error=error.message)
    except BadSyntax:
        return Verdict(error="bad syntax")
    except Exhausted:
        return Verdict(Part("dynamic", unknown=True))
    except Exception:
        return Verdict(error=traceback.format_exc(limit=-2), crashed=True)


def _fitted(type_, text, scope):
    constraint = read_constraint(parse_expression(type_), Scope(Namespace(Budget(), {})))
    return constraint.fit(evaluate(parse_expression(text), scope))


class _Prelude(Namespace):
    def resolve(self, reference, scope):
        name = (reference.name, *reference.steps[:1])
        if name not in _names():
            return super().resolve(reference, scope)
        return _names()[name], 1


@functools.cache
def _names():
    scope = Scope(Namespace(Budget(), {}))
    cause = v.Cause("apply", "terraform_data.source", "which an apply gives", is_typed=True)
    names = {("path", "module"): ".", ("local", "unknown"): v.Unknown(ANY, cause)}
    for name, (type_, default, mark) in prelude.VARIABLES.items():
        names["var", name] = marked(_fitted(type_, default, scope), _MARKS[mark])
    for name in prelude.SAMPLES:
        names["local", f"unknown_{name}"] = v.Unknown(v.type_of(names["var", name]), cause)
    for name, text in prelude.TEMPLATES.items():
        names["local", name] = evaluate(parse_expression(text), scope)
    return names


class _Files:
    def read(self, path):
        if not self.exists(path):
            raise Invalid("there is no such file")
        return prelude.FILES[posixpath.normpath(path)]

    def exists(self, path):
        path = posixpath.normpath(path)
        is_directory = any(name.startswith(f"{path}/") for name in prelude.FILES) or path in "./"
        if is_directory or any(path.startswith(f"{name}/") for name in prelude.FILES):
            raise Invalid("this is not a file")
        return path in prelude.FILES

    def listing(self, directory):
        prefix = f"{posixpath.normpath(directory)}/"
        if prefix in ("./", "//"):
            return v.Cause("outside", "a directory", "which holds the judge's files", is_typed=True)
        below = [name.removeprefix(prefix) for name in prelude.FILES if name.startswith(prefix)]
        directories = {name.split("/")[0] for name in below if "/" in name}
        return [name for name in below if "/" not in name], sorted(directories)

    def absolute(self, path):
        return v.Cause("outside", "a path", "which depends on the machine", is_typed=True)


def _part(value):
    if isinstance(value, v.Marked):
        sensitive, ephemeral = bool(value.marks & v.SENSITIVE), bool(value.marks & v.EPHEMERAL)
        return structs.replace(_part(value.value), sensitive=sensitive, ephemeral=ephemeral)
    type_ = _type(v.type_of(value))
    if isinstance(value, v.Null | v.Unknown):
        return Part(type_, unknown=isinstance(value, v.Unknown))
    if isinstance(value, v.Items):
        return Part(type_, items=[_part(item) for item in value])
    if isinstance(value, v.Members):
        return Part(type_, keys=sorted(value), items=[_part(value[key]) for key in sorted(value)])
    return Part(type_, _digits(value) if v.is_number(value) else value)


def _digits(number):
    """A plan has every digit of what fits a machine's integer or float, and rounds the rest."""
    value = exact(number)
    if value.denominator == 1:
        return str(value) if -(2**63) <= value < 2**63 else number_text(number)
    is_float = abs(value) < 2**53 and float(value) == value
    return f"{Decimal(float(value)):f}" if is_float else number_text(number)


def _type(type_):
    parts = [_type(part) for part in type_.parts]
    if type_.kind in COLLECTIONS:
        return [type_.kind, *parts]
    if type_.kind == "tuple":
        return ["tuple", parts]
    if type_.kind == "object":
        return ["object", dict(zip(type_.names, parts, strict=True))]
    return "dynamic" if type_ == ANY else type_.kind
