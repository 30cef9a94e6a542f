"""Valid inputs for each target to start from."""

import json
import re
from pathlib import Path

from fuzz.targets import saved_plan
from tests.lang.oracle.generator import generate

_DATA = Path(__file__).parent.parent / "tests" / "data"

_CODE = r"""
terraform {
  required_version = ">= 1.5"
  required_providers { aws = { source = "hashicorp/aws", version = "~> 5.0" } }
  backend "s3" { bucket = "b\u00e9\n" }
}
locals {
  repos = { a = "git::https://example.com/a.git", b = ["x", 1.5e3, true, null] }
  ref   = try(local.repos.b[0], lookup(local.repos, "c", "v1"))
  where = format("%s//%s?ref=%s", local.repos["a"], join("/", split(".", "m.n")), local.ref)
}
variable "v" { ephemeral = true }
module "m" { source = local.ref != "" && 1 + 2 > -1 ? "${local.where}" : replace("a", "a", "./b") }
resource "t" "a" {
  for_each = { for k, v in var.v : k => v... if v }
  text     = <<-END
    %{ for x in t.b[*].id ~}${x.y}%{ endfor }
  END
  dynamic "rule" {
    for_each = module.m[each.key].o
    content { id = rule.value.id }
  }
}
data "terraform_remote_state" "s" {
  backend = "s3"
  config  = { bucket = "b", key = "k" }
}
moved {
  from = module.m["a"].t.b[0]
  to   = t.a
}
"""
_EXPRESSIONS = [
    'merge({ a = 1 }, { ("b") = -2 * 3 })["b"] <= 0 || !false ? "${1.5}$${x}" : null',
    'join("", ["https://u:", var.a ? "pw" : format("%s", "x"), "@h/r.git"])',
    'element(concat(["a"], reverse([2, true])), length("ab"))',
    'coalesce("", trimprefix(basename(dirname("a/b/c")), lower("A")), [1]...)',
    'contains([for k, v in {} : v if k], x[*].y) == startswith(format("%d%%", 1), "1")',
]
_TEMPLATES = [
    "<<-E\n  a ${~ b ~}\n  %{ for k, v in c ~}\n  $${k}\n  %{ endfor }\n  E",
    '"%{ if a.*.b.0 }\\u00e9${"${provider::p::f(c[*].d[0]...)}"}%{ else }%%{%{ endif }"',
    "{\n  a : 1, # b\n  (c) = [for d in e : d if !f] /* g */\n  h = { for i in j : i => i... }\n}",
]
_ROOT = """
variable "secret" { sensitive = true }
variable "v" {
  type = map(object({ n = optional(number, 2), s = set(string) }))
  validation {
    condition     = length(var.v) > 1
    error_message = "Few: ${nonsensitive(var.secret)}."
  }
}
locals { a = { for k, v in var.v : k => v.n } }
module "m" {
  source   = "./m"
  for_each = local.a
  n        = each.value
  p        = var.secret
}
output "o" { value = module.m["k"].o }
\0
variable "n" { nullable = false }
variable "p" { default = null }
resource "t" "r" {
  count = var.n
  text  = templatefile("${path.module}/t.tftpl", { i = count.index, p = var.p })
  dynamic "b" {
    for_each = fileset(path.module, "*")
    iterator = i
    content { name = i.key }
  }
  lifecycle {
    postcondition {
      condition     = self.b[0].name != ""
      error_message = "No."
    }
  }
}
output "o" { value = t.r[*].id }
\0
v = { k = { s = ["a"] } }
\0
{"locals": {"a": {"k": "${length(var.v)}"}}, "module": {"m": {"n": 2}}}
\0
%{ for n in range(i) }${p}%{ endfor }
"""
_UNIT = """
include "root" {
  path           = find_in_parent_folders("root.hcl")
  expose         = true
  merge_strategy = "deep"
}
locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl", "none"), {}) }
terraform { source = "${include.root.locals.base}//${local.env.locals.name}?ref=v1" }
\0
locals { base = format("git::https://u:%s@example.com/m.git", get_env("T", "pw")) }
terraform { source = "${get_parent_terragrunt_dir()}/../${basename(get_terragrunt_dir())}" }
remote_state {
  backend = "s3"
  config  = { bucket = "b", key = "${path_relative_to_include()}/s", use_lockfile = true }
}
\0
locals { name = replace(get_path_from_repo_root(), "/", "-") }
"""
_JSON_CODE = {
    "terraform": {"backend": {"s3": {"key": "k"}}, "required_providers": {"a": {"source": "b/a"}}},
    "locals": {"a": ["./x", 1.5], "b": "${local.a[0]}/y"},
    "module": {"m": [{"source": "${local.b}", "count": 0}]},
    "resource": {
        "t": {"a": {"dynamic": {"r": {"for_each": "${t.b}", "content": {"x": "${r.a}"}}}}}
    },
    "moved": [{"from": 't.b["k"]', "to": "t.a"}],
}

_RESOURCE = {"address": "t.a[0]", "mode": "managed", "type": "t", "name": "a"}
_STATE = {
    "version": 4,
    "serial": 1,
    "lineage": "l",
    "terraform_version": "1.9.0",
    "resources": [_RESOURCE | {"module": 'module.m["k"]', "instances": [{"index_key": 0}]}],
}
_LEGACY_STATE = {
    "version": 3,
    "modules": [{"path": ["root", "m"], "resources": {"t.a.0": {"primary": {}, "deposed": [{}]}}}],
}
_VALUES = {
    "password": "correct horse",
    "url": "postgres://u:battery%20staple@db/x?token=abc123",
    "script": 'export API_KEY="staple-9000"\nrun --password horse\nsecret: |\n  hunter2',
    "env": [{"name": "TOKEN", "value": "Y29ycmVjdCBob3JzZQ=="}, '{"secret": [123456.5]}'],
}
_SHOWN_STATE = {
    "format_version": "1.0",
    "values": {"root_module": {"resources": [_RESOURCE | {"mode": "data", "values": {"a": 1}}]}},
}
_READS = {"references": ["module.m", "local.ref", "t.a[0].id", "t.a[0]", "t.a", "var.v"]}
_CALLED = {"variables": {"v": {"sensitive": True}}, "outputs": {"o": {"expression": _READS}}}
_CHANGE = {"actions": ["create"], "after": _VALUES, "after_sensitive": {"env": [True]}}
_PLAN = {
    "format_version": "1.2",
    "variables": {"v": {"value": "hunter2"}},
    "prior_state": _SHOWN_STATE,
    "resource_changes": [_RESOURCE | {"previous_address": "t.b", "change": _CHANGE}],
    "configuration": {
        "root_module": {
            "resources": [_RESOURCE | {"address": "t.a", "expressions": {"b": [{"c": _READS}]}}],
            "module_calls": {
                "m": {"source": "./", "expressions": {"v": _READS}, "module": _CALLED}
            },
        }
    },
}
_BLOCK = {"attributes": {"a": {"sensitive": True, "nested_type": {"attributes": {"b": {}}}}}}
_SCHEMA = {"version": 1, "block": _BLOCK | {"block_types": {"n": {"block": {"deprecated": True}}}}}
_SCHEMAS = {
    "format_version": "1.0",
    "provider_schemas": {"registry.terraform.io/a/b": {"resource_schemas": {"t": _SCHEMA}}},
}


def seeds(target: str) -> list[bytes]:
    state = json.dumps(_STATE).encode()
    moved = _field(3, _field(13, b"t.a[0]"), _field(14, b"t.b"), _field(9, _field(5)))
    by_target = {
        "hcl": [_CODE, *(f"locals {{\n a = {e}\n}}" for e in _EXPRESSIONS), *_case_files(".tf")],
        "json": [_JSON_CODE, *_case_files(".tf.json")],
        "parser": [*_EXPRESSIONS, *_TEMPLATES, *_generated(50)],
        "evaluator": [*_EXPRESSIONS, *_TEMPLATES, *_generated(400)],
        "expansion": [_ROOT, _CODE],
        "terragrunt": [_UNIT],
        "sources": [
            "tfr:///a/b/c//d?version=1.0.0",
            *(f"{case['source']}\0{case.get('version', '')}" for case in _cases("sources")),
        ],
        "masking": [
            *_EXPRESSIONS,
            'replace("https://u:X@h/r", "X", lookup(merge({ a = "pw" }, var.m), "a", "b"))\0u:***@',
            '"https://%{ if a }u:${one(compact(["pw"]))}@%{ else }git@%{ endif }h?token=${b}"',
            'formatlist("%[2]s:%[1]s@h", split(",", "a,b"), <<E\nu\nE\n)[0]',
        ],
        "constraints": [">= 1.2, < 2.0.0, != 1.5.0+b\0" + "1.4.0", "~> v1.2", "=1.0.0-rc.1\0v1"],
        "addresses": ['module.a["k\\u00e9"].module.b[0].data.t.n', "resource.t.n[each.value[0]]"],
        "codeowners": ["* @a/b\n/m/**/x?.tf a@b.co # c\n*.tf @c\nd\\ e/ @d\nm/*\0m/n/x1.tf"],
        "state": [state, _LEGACY_STATE, _PLAN, state + b"\0" + moved, saved_plan(state, moved)],
        "plan": [f"{json.dumps(_PLAN)}\0{_CODE}"],
        "sanitizer": [
            _VALUES,
            _VALUES["script"],
            't.a["k&#101;y%21"]\0key!',
            "name=pw, value=x1y2",
        ],
        "providers": [_SCHEMAS, _provider_reply()],
    }
    return list(map(_as_bytes, by_target[target]))


def _generated(count: int) -> list[str]:
    """Calls of every function, with the names that the target declares in place of their own."""
    names = {r"var\.(sensitive|ephemeral)_\w+": "var.secret", r"local\.unknown\w*": "t.r.id"}
    texts = [generate(seed) for seed in range(count)]
    for pattern, name in {**names, r"var\.(?!secret)\w+": "var.unset"}.items():
        texts = [re.sub(pattern, name, text) for text in texts]
    return texts


def _cases(name: str) -> list[dict]:
    return json.loads((_DATA / f"{name}.json").read_bytes())


def _case_files(suffix: str) -> list[str]:
    files = (file for case in _cases("modules") for file in case["files"].items())
    return [text for name, text in files if name.endswith(suffix)]


def _provider_reply() -> bytes:
    sensitive = _field(1, b"a") + b"\x38\x01"
    attribute = _field(2, sensitive, _field(10, _field(1, sensitive)))
    block = _field(2, attribute, _field(3, _field(1, b"n"), _field(2, attribute)))
    return _field(2, _field(1, b"t"), _field(2, b"\x08\x01", block)) + _field(4, _field(2, b"hm"))


def _field(number: int, *parts: bytes) -> bytes:
    """Write a protobuf field of under 128 bytes."""
    return bytes([number << 3 | 2, sum(map(len, parts))]) + b"".join(parts)


def _as_bytes(seed: object) -> bytes:
    if isinstance(seed, bytes):
        return seed
    return (seed if isinstance(seed, str) else json.dumps(seed)).encode()
