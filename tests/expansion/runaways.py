"""Roots that would take hours or all memory, each with words that its report must hold."""

from collections.abc import Mapping
from typing import NamedTuple


class Runaway(NamedTuple):
    cause: str
    code: str
    files: Mapping[str, str] = {}


def use(expression, name="runaway"):
    return f'resource "terraform_data" "{name}" {{ input = {expression} }}\n'


def chain(first, step, length, name="v"):
    """In `step`, @ is the local before. The last comes first, so it is asked for first."""
    lines = [
        f"{name}{n} = {step.replace('@', f'local.{name}{n - 1}')}" for n in range(length, 0, -1)
    ]
    return "locals {\n" + "\n".join([*lines, f"{name}0 = {first}"]) + "\n}\n"


def _doubling(first, step):
    return chain(first, step, 60) + use("local.v60")


def _modules(count, body, last):
    """In `body`, @ is the source of the next module."""
    files = {f"m{n}/main.tf": body.replace("@", f'"../m{n + 1}"') for n in range(count)}
    return files | {f"m{count}/main.tf": last}


def _doubling_modules(first, step):
    call = f'variable "v" {{}}\nmodule "next" {{\nsource = @\nv = {step}\n}}\n'
    files = _modules(60, call, 'variable "v" {}\n' + use("var.v"))
    return f'module "m" {{\nsource = "./m0"\nv = {first}\n}}\n', files


def _loops(depth, inside):
    return "".join(f"[for x{n} in range(100) : " for n in range(depth)) + inside + "]" * depth


def _dynamic(depth):
    opener = 'dynamic "b" {\nfor_each = range(100)\ncontent {\n'
    return 'resource "t" "runaway" {\n' + opener * depth + "}\n}\n" * depth + "}\n"


def _counted(count, body="", name="runaway"):
    return f'resource "t" "{name}" {{\ncount = {count}\n{body}\n}}\n'


def _ring(length):
    return chain(f"local.v{length}", "@", length) + use("local.v0")


_WORK, _SIZE, _INSTANCES = "limit on work", "size of", "limit of 200,000 instances"
_CALL = 'module "m" { source = "./m0" }\n'
_TWICE = 'module "a" { source = @ }\nmodule "b" { source = @ }\n'
_ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)
_MEGABYTE = 'locals { big = format("%999999s", "") }\n'
_CROSSING = 'module "%s" {\nsource = "./m"\nv = module.%s.o\n}\n'

RUNAWAYS = {
    "doubling string": Runaway(_WORK, _doubling('"ab"', '"${@}${@}"')),
    "doubling join": Runaway(_WORK, _doubling('"ab"', 'join("", [@, @])')),
    "doubling replace": Runaway(_WORK, _doubling('"aa"', 'replace(@, "a", @)')),
    "doubling escapes": Runaway(_WORK, _doubling('"a"', "jsonencode(@)")),
    "doubling list": Runaway(_SIZE, _doubling("[1]", "concat(@, @)")),
    "doubling nest": Runaway(_SIZE, _doubling("[1]", "[@, @]")),
    "doubling object": Runaway(_SIZE, _doubling("{}", "{ a = @, b = @ }")),
    "doubling unknown": Runaway(
        "timestamp()", chain("timestamp()", '"${@}${@}"', 60) + _counted("length(local.v60)")
    ),
    "doubling resource": Runaway(
        _WORK,
        'resource "t" "r0" { a = "x" }\n'
        + "".join(f'resource "t" "r{n + 1}" {{ a = [t.r{n}.a, t.r{n}.a] }}\n' for n in range(60)),
    ),
    "squaring number": Runaway("number", _doubling("10", "@ * @")),
    "doubling string through modules": Runaway(
        _WORK, *_doubling_modules('"ab"', '"${var.v}${var.v}"')
    ),
    "doubling list through modules": Runaway(_SIZE, *_doubling_modules("[1]", "[var.v, var.v]")),
    "nested fors": Runaway(_WORK, use(_loops(6, "1"))),
    "nested fors in try": Runaway(_WORK, use(f"try({_loops(6, '1')}, 0)")),
    "nested template fors": Runaway(
        _WORK, use('"' + "%{ for x in range(100) }" * 6 + "a" + "%{ endfor }" * 6 + '"')
    ),
    "deep value": Runaway("levels", chain("1", "[@]", 5000) + use("local.v5000")),
    "deep json": Runaway("limit", use('jsondecode(file("d"))'), {"d": "[" * 9000 + "]" * 9000}),
    "deep yaml": Runaway(
        "yamldecode", _counted('length(yamldecode(file("d")))'), {"d": "[" * 9000 + "]" * 9000}
    ),
    "brackets one too deep": Runaway("nesting", use("[" * 201 + "]" * 201)),
    "default one too deep": Runaway(
        "nesting", f'variable "v" {{ default = {"[" * 201}{"]" * 201} }}\n'
    ),
    "deep template in JSON": Runaway(
        "nesting", "", {"a.tf.json": '{"locals": {"a": "${%s}"}}' % ("[" * 300 + "]" * 300)}
    ),
    "long reference": Runaway("limit", use("path" + ".root" * 50_000)),
    "long negation": Runaway("nesting", use("!" * 50_000 + "true")),
    "long conditional": Runaway("nesting", use("false ? 1 : " * 20_000 + "2")),
    "long attribute": Runaway("nesting", use("[]" + "[*].a" * 20_000)),
    "huge count": Runaway(_INSTANCES, _counted("1e12")),
    "huge count of modules": Runaway(
        _INSTANCES, 'module "m" {\nsource = "./m"\ncount = 1e9\n}\n', {"m/main.tf": ""}
    ),
    "one instance too many": Runaway(_INSTANCES, _counted(200_001)),
    "counts that multiply": Runaway(
        "limit", _CALL, _modules(4, 'module "n" {\nsource = @\ncount = 100\n}\n', use(1))
    ),
    "huge number": Runaway("number", use('"x${1e999999999}"')),
    "tiny number": Runaway("number", use("1 + 1e-999999999")),
    "huge number as text": Runaway("number", use('tonumber("1e999999999")')),
    "huge width": Runaway("width", use('format("%999999999s", "")')),
    "huge precision": Runaway("precision", use('format("%.999999999f", 1)')),
    "huge indent": Runaway(_WORK, use('indent(999999999, "a\\nb")')),
    "huge range": Runaway("range", use("range(1e12)")),
    "huge setproduct": Runaway(_WORK, use(f"setproduct({', '.join(['range(1000)'] * 4)})")),
    "nested dynamic blocks": Runaway(_WORK, _dynamic(6)),
    "large value in many instances": Runaway(_WORK, _MEGABYTE + _counted(9999, "a = local.big")),
    "large value in many outputs": Runaway(
        _WORK, _MEGABYTE + "".join(f'output "o{n}" {{ value = local.big }}\n' for n in range(2000))
    ),
    "large keys": Runaway(
        _WORK,
        _MEGABYTE + 'module "m" {\nsource = "./m"\nfor_each = { (local.big) = 1 }\n}\n',
        {"m/main.tf": _counted(9999)},
    ),
    "yaml aliases": Runaway(_SIZE, use('yamldecode(file("a.yaml"))'), {"a.yaml": _ALIASES}),
    "cycle of one local": Runaway("cycle", _ring(0)),
    "cycle of locals": Runaway("cycle", _ring(2)),
    "long cycle": Runaway("cycle", _ring(5000)),
    "cycle of resources": Runaway(
        "cycle", use("terraform_data.b.id", "a") + use("terraform_data.a.id", "b")
    ),
    "cycle of modules": Runaway(
        "cycle",
        _CROSSING % ("a", "b") + _CROSSING % ("b", "a"),
        {"m/main.tf": 'variable "v" {}\noutput "o" { value = var.v }\n'},
    ),
    "module that calls itself": Runaway("calls itself", 'module "m" { source = "./" }\n'),
    "modules that call each other": Runaway(
        "calls itself", _CALL, _modules(1, _TWICE, _TWICE.replace("@", '"../m0"'))
    ),
    "calls 150 deep": Runaway(
        "100 nested calls", _CALL, _modules(150, 'module "n" { source = @ }\n', use(1))
    ),
    "modules that each call the next twice": Runaway("limit", _CALL, _modules(30, _TWICE, use(1))),
    "template that calls itself": Runaway(
        "templatefile", use('templatefile("t", {})'), {"t": 'a${templatefile("t", {})}'}
    ),
    "many runaway blocks": Runaway(
        _WORK, "".join(use(_loops(6, "1"), f"r{n}") for n in range(300))
    ),
    "many huge counts": Runaway(
        "limit", "".join(_counted(150_000, name=f"r{n}") for n in range(99))
    ),
    "many doubling strings": Runaway(
        _WORK, "".join(chain('"é"', '"${@}${@}"', 30, f"v{n}_") for n in range(100))
    ),
}
