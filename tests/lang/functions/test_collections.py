"""What no plan can judge of the functions on collections: resources, the budget and OpenTofu."""

import pytest

from scanner.hcl.parser import parse_expression
from scanner.lang.budget import Budget
from scanner.lang.errors import Exhausted, Invalid
from scanner.lang.evaluation import evaluate
from scanner.lang.functions import BUILT_IN, OPENTOFU
from scanner.lang.scope import Namespace, Scope
from scanner.lang.types import ANY
from scanner.lang.unknowns import causes_of
from scanner.lang.values import Cause, Object, Partial, Tuple, Unknown


def resource(name):
    cause = Cause("provider", f"aws_vpc.{name}", "which only the provider knows")
    return Partial(ANY, cause, True, members={"name": name, "tags": Object(team="x")})


def new_scope(steps=200_000):
    names = {"a": resource("a"), "b": resource("b"), "many": Tuple(range(1000))}
    return Scope(Namespace(Budget(steps), BUILT_IN | OPENTOFU), names)


def value_of(expression, scope=None):
    return evaluate(parse_expression(expression), scope or new_scope())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("flatten([[a], [[b]]])[*].name", ["a", "b"]),
        ("concat([a], [b])[*].name", ["a", "b"]),
        ("concat(tolist([a]), tolist([b]))[*].name", ["a", "b"]),
        ("coalesce(null, a, b).name", "a"),
        ("coalescelist([], [b])[0].name", "b"),
        ("one([a]).name", "a"),
        ("element([a, b], 3).name", "b"),
        ("slice(reverse([a, b]), 0, 1)[*].name", ["b"]),
        ("values({ y = a, x = b })[*].name", ["b", "a"]),
        ('zipmap(["x", "y"], [a, b]).y.name', "b"),
        ("keys(merge({ x = a }, { y = b }))", ["x", "y"]),
        ("length(setproduct([a, b], [1, 2]))", 4),
        ('lookup({ x = a }, "x", null).name', "a"),
        ('lookup(a, "name", "other")', "a"),
        ("merge(a, { id = 1 }).id", 1),
        ("merge(a, { id = 1 }).name", "a"),
        ('merge({ name = "x" }, a, null, b).name', "b"),
        ("length(flatten([merge(a, { id = 1 })]))", 1),
        ("issensitive(merge(sensitive(a), {}).name)", True),
    ],
)
def test_a_resource_passes_through(expression, expected):
    assert value_of(expression) == expected


@pytest.mark.parametrize(
    "expression",
    [
        'lookup(a, "id", "other")',
        "merge({ id = 1 }, a).id",
        "merge(a, {}).id",
        "keys(a)",
        "values(a)",
        "length(a)",
        "length(merge(a, { x = 1 }))",
        "length(distinct([a, a]))",
        "length(setunion([a], [a]))",
        "contains([a], b)",
    ],
)
def test_what_the_code_does_not_set_stays_unknown(expression):
    value = value_of(expression)
    assert isinstance(value, Unknown)
    assert next(causes_of(value)).subject.startswith("aws_vpc.a")


@pytest.mark.parametrize(("name", "is_guessing"), [("tags", True), ("name", False)])
def test_a_collection_from_a_resource_is_a_guess(name, is_guessing):
    value_of(f'lookup(a, "{name}", null)', scope := new_scope())
    assert scope.is_guessing == is_guessing


@pytest.mark.parametrize(
    "expression",
    [
        "setproduct(many, many, many)",
        "setproduct([for i in many : [1, 2]]...)",
        "concat([for i in many : many]...)",
        "[for m in [zipmap(many, many)] : merge([for i in many : m]...)]",
        "flatten([for i in many : many])",
        "[for i in many : range(1000)]",
        "[for i in many : try(range(1e9), 0)]",
        "[for i in many : range(0, 1, 0.001)]",
        "[for i in many : chunklist(many, 1)]",
        "[for i in many : distinct(many)]",
        "[for i in many : contains(many, -1)]",
        "[for i in many : index(many, 999)]",
        "[for i in many : matchkeys(many, many, many)]",
        "[for i in many : setunion(many, many)]",
        '[for ones in [[for i in many : 32]] : [for i in many : cidrsubnets("fd00::/8", ones...)]]',
        'parseint("%{ for i in many }99%{ endfor }", 10)',
    ],
)
def test_the_budget_ends_it(expression):
    with pytest.raises(Exhausted):
        value_of(expression)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("length(setproduct(many, many, many, []))", 0),
        ("pow(0.5, 1e300) + pow(0.5, 9e18)", 0),
        ("length(chunklist(many, 1e18))", 1),
        ("length(distinct([for i in many : i * 2305843009213693951]))", 1000),
        ("length([for i in many : element(many, i) + length(many)])", 1000),
    ],
)
def test_large_arguments_with_a_small_result_fit_the_budget(expression, expected):
    assert value_of(expression) == expected


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        ("10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.0/8", "10.255.0.0/16", True),
        ("10.0.0.0/8", "10.0.0.0/7", False),
        ("10.0.0.0/8", "11.0.0.0", False),
        ("fd00::/8", "fd12::1", True),
    ],
)
def test_cidrcontains(outer, inner, expected):
    assert value_of(f'cidrcontains("{outer}", "{inner}")') is expected


def test_cidrcontains_takes_one_family_and_is_only_opentofus():
    assert "cidrcontains" not in BUILT_IN
    with pytest.raises(Invalid, match="both IPv6"):
        value_of('cidrcontains("10.0.0.0/8", "fd12::1")')
