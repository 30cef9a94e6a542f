"""What only other providers or OpenTofu show: `dynamic` blocks, attributes, and `enabled`."""

import json

import pytest

from scanner.config.model import Config, DiffConfig, ScanConfig
from tests.expansion import real_plans
from tests.expansion.running import UNKNOWN, expand, problems, reasons, values
from tests.harness import provider_mirror, write_tree

TLS = """
variable "sites" {
  default = { none = {}, one = { a = ["x", "y"] }, later = { b = [] }, hidden = { c = [] } }
}
resource "tls_private_key" "k" { algorithm = "ED25519" }
resource "tls_cert_request" "r" {
  for_each        = var.sites
  private_key_pem = tls_private_key.k.private_key_pem
  dynamic "subject" {
    for_each = each.value
    iterator = site
    content {
      common_name    = "${each.key}.${site.key}"
      street_address = [for site in site.value : upper(site)]
      organization   = each.key == "later" ? tls_private_key.k.id : tls_private_key.k.algorithm
      country        = [sensitive("NL"), "UK"][each.key == "hidden" ? 0 : 1]
    }
  }
}
resource "terraform_data" "reader" { input = tls_cert_request.r["one"].subject[0].common_name }
"""
TLS_IN_JSON = {
    "private_key_pem": "${tls_private_key.k.private_key_pem}",
    "dynamic": {
        "subject": {
            "for_each": '${toset(["only"])}',
            "content": {"common_name": "${subject.key}-${subject.value}"},
        }
    },
}


def test_dynamic_blocks_are_those_of_a_real_plan():
    in_json = json.dumps({"resource": {"tls_cert_request": {"json": TLS_IN_JSON}}})
    ours = values(expand({"main.tf": TLS, "more.tf.json": in_json}))
    real_plans.run(".", "init", f"-plugin-dir={provider_mirror()}")
    real = real_plans.planned(real_plans.real_plan("."))
    assert ours.keys() == real.keys()
    assert ours["terraform_data.reader"]["input"] == real["terraform_data.reader"]["input"]
    requests = [address for address in real if address.startswith("tls_cert_request")]
    assert len(requests) == 5
    for address in requests:
        blocks = real[address]["subject"]
        set_by_code = [{k: v for k, v in each.items() if v is not None} for each in blocks]
        assert ours[address]["subject"] == set_by_code


NESTED = """
resource "t" "r" {
  rule { name = "first" }
  dynamic "rule" {
    for_each = { b = [1, 2], a = [] }
    content {
      name = rule.key
      dynamic "port" {
        for_each = rule.value
        content { text = "${rule.key}/${port.key}/${port.value}" }
      }
      dynamic "rule" {
        for_each = rule.value
        content { inner = rule.value }
      }
    }
  }
  rule { name = "last" }
}
"""


def test_inner_blocks_see_outer_iterators_and_keep_their_order():
    ports, inner = [{"text": "b/0/1"}, {"text": "b/1/2"}], [{"inner": 1}, {"inner": 2}]
    assert values(expand(NESTED))["t.r"]["rule"] == [
        {"name": "first"},
        {"name": "a", "port": [], "rule": []},
        {"name": "b", "port": ports, "rule": inner},
        {"name": "last"},
    ]


def dynamic(for_each, value="1"):
    block = f'dynamic "b" {{\nfor_each = {for_each}\ncontent {{ a = {value} }}\n}}'
    return f'resource "t" "other" {{}}\nresource "t" "r" {{\nname = "n"\n{block}\n}}'


def test_blocks_of_an_unknown_collection_are_unknown_and_the_instance_is_listed():
    root = expand(dynamic("t.other.ports"))
    assert (values(root)["t.r"], reasons(root)) == ({"name": "n", "b": UNKNOWN}, {})


@pytest.mark.parametrize(
    ("for_each", "value", "words"),
    [
        ("null", "1", "can't go through null"),
        ('"a"', "1", "can't go through a string"),
        ("[1]", "c.value", "c.value is not declared"),
        ("b.value", "1", "b.value is not declared"),
    ],
)
def test_problems_of_a_dynamic_block(for_each, value, words):
    [problem] = problems(expand(dynamic(for_each, value)))
    assert words in problem


@pytest.mark.parametrize(
    ("count", "reason", "fix"),
    [
        ("var.n", "var.n, which has no value", "--var n=VALUE"),
        ("length(data.t.d.ids) + var.n", "var.n, which has no value", "--var n=VALUE"),
        ("length(data.t.d.ids)", "data.t.d.ids, which only the provider knows", ""),
        ("length(data.t.d.tags)", "data.t.d.tags, which only the provider knows", ""),
        ('terraform.workspace == "a" ? 1 : 0', "terraform.workspace, which", "--workspace"),
        ("provider::t::f(1)", "provider::t::f(), which only the provider", ""),
    ],
)
def test_an_undecided_block_says_what_would_settle_it(count, reason, fix):
    root = expand(f"""
        variable "n" {{}}
        data "t" "d" {{ tags = {{ a = 1 }} }}
        resource "t" "r" {{ count = {count} }}
        resource "t" "reader" {{ a = t.r[7].id }}""")
    [undecided] = root["undecided"]
    assert (undecided["address"], undecided["line"]) == ("t.r", 4)
    assert undecided["reason"].startswith(f"count needs {reason}") and fix in undecided["fix"]
    assert (values(root)["t.reader"], problems(root)) == ({"a": UNKNOWN}, [])


ENABLED = {
    "main.tf": """
        resource "terraform_data" "on" {
          input = 1
          lifecycle { enabled = true }
        }
        resource "terraform_data" "off" {
          lifecycle { enabled = terraform_data.on.input == 2 }
        }
        module "on" {
          source = "./m"
          lifecycle { enabled = "true" }
        }
        module "off" {
          source = "./m"
          lifecycle { enabled = false }
        }
        resource "terraform_data" "reader" {
          input = [terraform_data.off == null, module.on.o, try(module.off.o, "none")]
        }""",
    "m/main.tf": 'resource "terraform_data" "r" {}\noutput "o" { value = "o" }\n',
}


def test_enabled_gives_what_opentofu_plans():
    real_plans.run(write_tree(".", ENABLED), "get", engine="tofu")
    real = real_plans.arguments(real_plans.planned(real_plans.real_plan(".", engine="tofu")))
    for config in (
        Config(scan=ScanConfig(opentofu=True)),
        Config(diff=DiffConfig(engine="opentofu")),
    ):
        root = expand(config=config)
        assert (real_plans.arguments(values(root)), problems(root)) == (real, [])


def test_without_opentofu_enabled_is_undecided_and_no_problem():
    root = expand(ENABLED)
    assert (len(root["undecided"]), problems(root)) == (4, [])
    assert all('diff.engine = "opentofu"' in each["fix"] for each in root["undecided"])


@pytest.mark.parametrize(("opentofu", "address"), [(False, "t.terraform"), (True, "t.tofu")])
def test_a_tofu_file_replaces_its_twin_only_when_asked(opentofu, address):
    files = {"a.tf": 'resource "t" "terraform" {}', "a.tofu": 'resource "t" "tofu" {}'}
    assert list(values(expand(files, config=Config(scan=ScanConfig(opentofu=opentofu))))) == [
        address
    ]


def test_an_override_replaces_static_and_dynamic_blocks_of_a_type():
    root = expand({"main.tf": NESTED, "override.tf": 'resource "t" "r" {\nrule { a = 1 }\n}'})
    assert values(root) == {"t.r": {"rule": [{"a": 1}]}}
