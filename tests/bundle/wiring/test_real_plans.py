"""The wiring of plans that Terraform and OpenTofu made, through the command."""

import json
import subprocess
from pathlib import Path

import pytest

from tests import harness

PROVIDERS = """
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
    tls    = { source = "registry.terraform.io/hashicorp/tls" }
    local  = { source = "registry.terraform.io/hashicorp/local" }
  }
}
"""
FILES = {
    "main.tf": """
variable "name" { default = "x" }
module "vpc" {
  source = "./vpc"
  seed   = random_pet.c[1].id
  label  = var.name
}
module "many" {
  source = "./leaf"
  count  = 2
  seed   = random_pet.c[count.index].id
}
module "keyed" {
  source   = "./leaf"
  for_each = { a = random_pet.c[0].id }
  seed     = each.value
}
locals {
  app_subnet = module.vpc.private_subnets[0]
  first      = local.second
  second     = <<-EOT
    random_pet.web.id %{ for pet in random_pet.c }${pet.id}%{ endfor }
  EOT
  literal    = "random_pet.web.id ${var.name}" # random_pet.web.id
  replaced   = random_pet.web.id
  names      = [random_pet.c[0].id]
}
data "local_file" "self" { filename = "${path.module}/main.tf" }
check "scoped" {
  data "local_file" "scoped" { filename = "main.tf" }
  assert {
    condition     = data.local_file.scoped.id != ""
    error_message = "Empty."
  }
}
resource "random_pet" "c" { count = 2 }
resource "random_pet" "web" { prefix = local.app_subnet }
resource "terraform_data" "pair" {
  input            = [random_pet.c[0].id, random_pet.c[1].id, random_pet.c[0].length]
  triggers_replace = [data.local_file.self.id, local.first, local.literal, terraform.workspace]
  depends_on       = [random_pet.web]
}
resource "terraform_data" "splat" {
  count            = length(random_pet.c)
  input            = [module.many[0].id, module.many[*].other, count.index]
  triggers_replace = [random_pet.c[0].id, random_pet.c[*].id]
}
resource "terraform_data" "whole" {
  input            = module.keyed
  triggers_replace = module.keyed[var.name == "x" ? "a" : "b"].id
}
resource "terraform_data" "each" {
  for_each = { a = random_pet.web }
  input    = each.value.id
}
resource "tls_private_key" "k" { algorithm = "ED25519" }
resource "tls_cert_request" "static" {
  private_key_pem = tls_private_key.k.private_key_pem
  subject { common_name = random_pet.web.id }
}
resource "tls_cert_request" "dynamic" {
  private_key_pem = tls_private_key.k.private_key_pem
  dynamic "subject" {
    for_each = local.names
    iterator = it
    content {
      common_name  = it.value
      organization = random_pet.web.id
    }
  }
}
""",
    "override.tf": "locals { replaced = random_pet.c[1].id }\n",
    "more.tf.json": """{
"locals": {"json": {"dynamic": ["${random_pet.web.id}", "random_pet.c"]}},
"resource": {"tls_cert_request": {"json": {
  "private_key_pem": "${tls_private_key.k.private_key_pem}",
  "dynamic": {"subject": {
    "for_each": "${local.json}", "content": {"locality": "${subject.value[0]}"}}}}}}}""",
    "vpc/main.tf": """
variable "seed" {}
variable "label" {}
module "inner" {
  source = "../leaf"
  seed   = local.seed
}
locals { seed = "${var.seed}${var.label}" }
resource "random_pet" "private" {
  count  = 2
  prefix = module.inner.id
}
output "private_subnets" { value = random_pet.private[*].id }
output "label" { value = var.label }
""",
    "leaf/main.tf": """
variable "seed" {}
resource "random_pet" "p" { prefix = var.seed }
output "id" { value = random_pet.p.id }
output "other" { value = random_pet.p.length }
output "constant" { value = 1 }
""",
    **{f"{directory}providers.tf": PROVIDERS for directory in ("", "vpc/", "leaf/")},
}
REFERENCES = """
module.keyed.random_pet.p prefix -1 module.keyed.var.seed
module.many.random_pet.p prefix -1 module.many.var.seed
module.vpc.module.inner.random_pet.p prefix -1 module.vpc.module.inner.var.seed
module.vpc.random_pet.private prefix -1 module.vpc.module.inner.id
random_pet.web prefix -1 local.app_subnet
terraform_data.each input -1 random_pet.web
terraform_data.pair input -1 random_pet.c[0]
terraform_data.pair input -1 random_pet.c[1]
terraform_data.pair triggers_replace -1 data.local_file.self
terraform_data.pair triggers_replace -1 local.first
terraform_data.splat input -1 module.many.id
terraform_data.splat input -1 module.many.other
terraform_data.splat triggers_replace -1 random_pet.c
terraform_data.splat triggers_replace -1 random_pet.c[0]
terraform_data.whole input -1 module.keyed.id
terraform_data.whole input -1 module.keyed.other
terraform_data.whole triggers_replace -1 module.keyed.id
tls_cert_request.dynamic private_key_pem -1 tls_private_key.k
tls_cert_request.dynamic common_name subject 0 local.names
tls_cert_request.dynamic organization subject 0 random_pet.web
tls_cert_request.json private_key_pem -1 tls_private_key.k
tls_cert_request.json locality subject 0 local.json
tls_cert_request.static private_key_pem -1 tls_private_key.k
tls_cert_request.static common_name subject 0 random_pet.web
"""
SYMBOLS = {
    "local.app_subnet": ["module.vpc.private_subnets"],
    "local.first": ["local.second"],
    "local.json": ["random_pet.web"],
    "local.names": ["random_pet.c[0]"],
    "local.replaced": ["random_pet.c[1]"],
    "local.second": ["random_pet.c"],
    "module.keyed.var.seed": ["random_pet.c[0]"],
    "module.many.var.seed": ["random_pet.c"],
    "module.vpc.local.seed": ["module.vpc.var.seed"],
    "module.vpc.module.inner.var.seed": ["module.vpc.local.seed"],
    "module.vpc.private_subnets": ["module.vpc.random_pet.private"],
    "module.vpc.var.seed": ["random_pet.c[1]"],
    **{
        f"module.{call}.{output}": [f"module.{call}.random_pet.p"]
        for call in ("keyed", "many", "vpc.module.inner")
        for output in ("id", "other")
    },
}


def plan(engine, root):
    def run(*args):
        command = [harness.program(engine), *args]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("init", f"-plugin-dir={harness.provider_mirror()}")
    run("plan", "-out=tfplan")
    return run("show", "-json", "tfplan")


@pytest.mark.parametrize("engine", ["terraform", "tofu"])
def test_wiring(engine, tmp_path):
    root = harness.write_tree(tmp_path / "root", FILES)
    Path("plan.json").write_text(plan(engine, root), encoding="utf-8")

    done = harness.tffacts("bundle", "plan.json", "--path", root, "--graph", "graph.mmd")
    bundle = json.loads(Path("bundle.json").read_bytes())
    rows = [" ".join(str(v) for v in row.values() if v != "") for row in bundle["references"]]
    assert rows == REFERENCES.strip().splitlines()
    assert bundle["symbols"] == SYMBOLS
    assert "Source is missing" not in done.stderr
    graph = Path("graph.mmd").read_text(encoding="utf-8")
    ids = {line.split('"')[1].split("<")[0]: line.split("[")[0].strip() for line in nodes(graph)}
    assert f"{ids['random_pet.web']} --> {ids['random_pet.private']}\n" in graph

    done = harness.tffacts("bundle", "plan.json")
    bundle = json.loads(Path("bundle.json").read_bytes())
    assert done.stderr.count("Source is missing") == 1
    assert "local.app_subnet" in done.stderr
    assert not [row for row in bundle["references"] if row["ref"].startswith("local.")]
    assert bundle["symbols"]["module.vpc.private_subnets"] == ["module.vpc.random_pet.private"]


def nodes(graph):
    return [line for line in graph.splitlines() if ":::" in line]
