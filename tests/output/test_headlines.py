"""A report's first lines count what a reader would count, and never make unknown look empty."""

import json

from tests.harness import checkout, tffacts, write_tree

BACKEND = 'terraform {\n  backend "s3" {}\n}\n'
UNIT = """terraform { source = "git::http://127.0.0.1:9/db.git?ref=v1.0.0" }
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "# east"
}
"""


def words(*args, **options):
    return " ".join(tffacts(*args, **options).stdout.split())


def test_a_root_counts_once_in_all_its_environments():
    code = BACKEND + 'variable "size" {}\nresource "t" "r" {}\n'
    write_tree("repo", {"main.tf": code, "dev.tfvars": "size = 1", "prod.tfvars": "size = 2"})
    shown = words("expand", "repo", "--env", "*")
    assert shown.startswith("2 resources in 1 root (2 environments).")


def test_a_unit_whose_source_is_not_fetched_is_not_empty_and_its_fix_is_to_fetch():
    repo = checkout("repo", {"db/terragrunt.hcl": UNIT})
    shown = words("expand", repo)
    assert shown.startswith("Can't list the resources in db. 1 undecided unit.")
    assert "1 unit needs" in shown
    write_tree("repo", {"db/terragrunt.hcl": UNIT.replace("east", "west")})
    shown = words("diff", "--path", repo, "--base", "HEAD")
    assert 'the Terragrunt unit in db generate "provider": "# east" -> "# west"' in shown
    assert "Fix: Run with --fetch" in shown


def test_a_new_finding_leads_a_diff_that_destroys_nothing():
    repo = checkout("repo", {"main.tf": ""})
    write_tree("repo", {"main.tf": 'module "m" { source = "git::http://127.0.0.1:9/m.git" }\n'})
    shown = words("diff", "--path", repo, "--base", "HEAD")
    assert shown.startswith("This change adds 1 finding. No destroy or replacement was found.")


def test_a_state_report_sums_up_its_destroys():
    repo = checkout("repo", {"main.tf": BACKEND + 'resource "t" "r" { count = 1 }\n'})
    instances = [{"index_key": key} for key in range(3)]
    resource = {"mode": "managed", "type": "t", "name": "r", "instances": instances}
    state = json.dumps({"version": 4, "resources": [resource]})
    shown = words("state", "-", "--path", repo, input=state)
    assert "holds 3 objects. A plan would destroy 2 resources. 1 warning." in shown
