"""`diff --base` with values: what a change reaches, and that it never sounds clean when unsure."""

import json
import os

import pytest

from tests.harness import checkout, commit, git, tffacts, write_tree
from tests.schema import assert_valid

BACKEND = 'terraform {\n  backend "local" {}\n}\n'
DATABASE = """
variable "engine" {}
variable "size" {}
resource "aws_db_instance" "main" {
  engine         = var.engine
  instance_class = var.size
}
"""


def data(name, body=""):
    return f'resource "terraform_data" "{name}" {{\n{body}\n}}\n'


def call(name, source, body=""):
    return f'module "{name}" {{\n  source = "{source}"\n{body}\n}}\n'


def diff(repo, *args, **options):
    done = tffacts("diff", "--base", "HEAD", "--format", "json", *args, cwd=repo, **options)
    return json.loads(done.stdout)


def rows(report):
    return {
        (each["module"], each["action"], address)
        for each in report["changes"]
        for address in each["instances"] or [each["address"]]
    }


def changed(before, after):
    repo = checkout("repo", before).resolve()
    write_tree(repo, after)
    return repo


def test_every_way_to_reach_a_root_is_followed():
    """Each root has one change, which addresses alone don't show or a scan doesn't read."""
    by_file = data("d", 'triggers_replace = file("../shared/note.txt")')
    by_set = data("d", 'for_each = fileset("../docs", "*.md")')
    unit = 'terraform {\n  source = "../source"\n}\ninputs = { n = %d }\n'
    counted = 'variable "n" {}\n' + data("d", "count = var.n")
    before = {
        "hidden/main.tf": BACKEND + call("m", "./.parts/bin"),
        "hidden/.parts/bin/main.tf": data("old"),
        "ignored/main.tf": BACKEND + call("m", "../examples/bin"),
        "examples/bin/main.tf": data("old"),
        "linked/main.tf": BACKEND + call("m", "./link"),
        ".target/main.tf": data("old"),
        "file/main.tf": BACKEND + by_file,
        "shared/note.txt": "one",
        "set/main.tf": BACKEND + by_set,
        "docs/a.md": "",
        "auto/main.tf": BACKEND + 'variable "n" { default = 2 }\n' + data("d", "count = var.n"),
        "count/main.tf": BACKEND + data("d", "count = 3"),
        "off/main.tf": BACKEND + data("d"),
        "empty/main.tf": BACKEND + data("d", 'for_each = toset(["a"])'),
        "unit/terragrunt.hcl": unit % 2,
        "other-unit/terragrunt.hcl": unit % 1,
        "source/main.tf": counted + data("old"),
        "calm/main.tf": BACKEND + data("d", 'input = file("../shared/other.txt")'),
        "shared/other.txt": "same",
    }
    repo = checkout("repo", before).resolve()
    (repo / "linked/link").symlink_to("../.target")
    commit(repo)
    off = "locals {\n  on = false\n}\n" + data("d", "count = local.on ? 1 : 0")
    after = {
        "hidden/.parts/bin/main.tf": "",
        "examples/bin/main.tf": "",
        ".target/main.tf": "",
        "shared/note.txt": "two",
        "docs/b.md": "",
        "auto/x.auto.tfvars": "n = 1\n",
        "count/main.tf": BACKEND + data("d"),
        "off/main.tf": BACKEND + off,
        "empty/main.tf": BACKEND + data("d", "for_each = {}"),
        "unit/terragrunt.hcl": unit % 1,
        "source/main.tf": counted,
    }
    write_tree(repo, after)
    report = diff(repo)
    assert rows(report) == {
        ("hidden", "destroy", "module.m.terraform_data.old"),
        ("ignored", "destroy", "module.m.terraform_data.old"),
        ("linked", "destroy", "module.m.terraform_data.old"),
        ("file", "replace", "terraform_data.d"),
        ("set", "create", 'terraform_data.d["b.md"]'),
        ("auto", "destroy", "terraform_data.d[1]"),
        ("count", "move", "terraform_data.d[0]"),
        ("count", "destroy", "terraform_data.d[1]"),
        ("count", "destroy", "terraform_data.d[2]"),
        ("off", "destroy", "terraform_data.d"),
        ("empty", "destroy", 'terraform_data.d["a"]'),
        ("unit", "destroy", "terraform_data.d[1]"),
        ("unit", "destroy", "terraform_data.old"),
        ("other-unit", "destroy", "terraform_data.old"),
    }
    because = {each["module"]: each["because"] for each in report["affected"]}
    assert because.keys() == {module for module, _, _ in rows(report)}
    assert because["linked"] == [".target/main.tf"]
    assert because["file"] == ["shared/note.txt"]
    assert report["unread"] == []
    assert_valid(report, "diff")
    commit(repo)
    as_commits = tffacts("diff", "--base", "HEAD^", "--head", "HEAD", "--format", "json", cwd=repo)
    assert json.loads(as_commits.stdout)["changes"] == report["changes"]


def test_changed_code_that_no_root_reads_is_not_analysed():
    places = (".hidden/main.tf", "examples/a/main.tf", "tofu/main.tofu", "vars/loose.tfvars")
    files = dict.fromkeys(places, BACKEND + data("d"))
    files |= {"live/main.tf": BACKEND, "live/main.tofu": BACKEND, "README.md": ""}
    repo = changed(files, dict.fromkeys([*places, "README.md", "live/main.tofu"], "# Gone\n"))
    report = diff(repo)
    assert rows(report) == {(os.path.dirname(place), "not_analysed", "") for place in places}
    assert report["unread"] == sorted([*places, "README.md", "live/main.tofu"])


def test_a_tofu_twin_does_not_keep_a_root_from_being_compared():
    repo = changed({"main.tf": BACKEND + data("d"), "main.tofu": ""}, {"main.tf": BACKEND})
    assert (
        rows(diff(repo))
        == rows(diff(repo, "--no-values"))
        == {(".", "destroy", "terraform_data.d")}
    )


def test_a_submodule_whose_commit_changed_is_not_analysed():
    inner = checkout("inner", {"main.tf": data("old")}).resolve()
    repo = checkout("repo", {"live/main.tf": BACKEND + call("m", "../vendor")}).resolve()
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", inner, "vendor")
    commit(repo)
    assert diff(repo)["changes"] == []
    commit(repo / "vendor", {"main.tf": ""})
    report = diff(repo)
    assert rows(report) == {("live", "not_analysed", "")}
    assert "submodule `vendor`" in report["changes"][0]["message"]


def test_a_new_problem_is_invalid_unless_a_missing_file_of_variables_could_cure_it():
    checked = 'variable "unset" {}\nvariable "n" { default = null }\n'
    before = {
        "a/main.tf": BACKEND + call("m", "../m", "size = 1"),
        "m/main.tf": 'variable "size" {}\n',
        "b/main.tf": BACKEND + checked,
        "c/main.tf": BACKEND + data("d", "input = local.nothing"),
    }
    after = {
        "m/main.tf": "",
        "b/main.tf": BACKEND + checked + data("d", "input = var.n.size"),
        "c/main.tf": BACKEND + "# A comment\n" + data("d", "input = local.nothing"),
    }
    assert rows(diff(changed(before, after))) == {
        ("a", "invalid", "module.m"),
        ("a", "interface", "module.m.var.size"),
        ("b", "not_analysed", "terraform_data.d"),
        ("b", "create", "terraform_data.d"),
    }


def test_what_git_ignores_or_only_rewrote_is_no_change():
    files = {
        ".gitignore": "*.auto.tfvars\n.terraform/\n",
        "main.tf": BACKEND + 'variable "n" { default = 1 }\n' + data("d", "count = var.n"),
        "hash.tf": data("h", 'triggers_replace = filemd5("note.txt")'),
        "note.txt": "a\nb\n",
    }
    after = {"mine.auto.tfvars": "n = 0\n", "note.txt": "a\r\nb\r\n", "new.tf": "# A comment\n"}
    repo = changed(files, after)
    assert diff(repo)["changes"] == []
    assert tffacts("diff", "--base", "HEAD", cwd=repo).stdout.startswith("Nothing changes")
    write_tree(repo, {"lambda.py": ""})
    text = tffacts("diff", "--base", "HEAD", cwd=repo).stdout
    assert "Nothing changes" not in text and "lambda.py" in text


@pytest.fixture
def environments():
    files = {"db/main.tf": BACKEND + DATABASE}
    for name in ("dev", "staging", "prod"):
        files[f"db/{name}.tfvars"] = 'engine = "mysql"\nsize = "small"\n'
    other_engine = 'engine = "postgres"\nsize = "small"\n'
    after = {"db/staging.tfvars": other_engine, "db/prod.tfvars": other_engine}
    return changed(files, after | {"db/dev.tfvars": 'engine = "mysql"\nsize = "large"\n'})


def test_a_row_is_one_block_and_one_action_in_one_environment(environments):
    changes = diff(environments, "--fail-on", "error", code=1)["changes"]
    engine = [{"path": "engine", "before": "mysql", "after": "postgres", "forces": True}]
    size = [{"path": "instance_class", "before": "small", "after": "large", "forces": False}]
    assert [(c["environment"], c["action"], c["severity"], c["arguments"]) for c in changes] == [
        ("prod", "replace", "error", engine),
        ("staging", "replace", "error", engine),
        ("dev", "update", "note", size),
    ]
    assert diff(environments, "--no-values")["changes"] == []


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_the_report_leads_with_the_loss_and_folds_environments_that_agree(environments, format):
    done = tffacts("diff", "--base", "HEAD", "--format", format, cwd=environments)
    text = " ".join(done.stdout.replace("`", "").replace("**", "").split())
    assert text.startswith("This change would replace 2 resources in db (prod, staging).")
    assert text.count("aws_db_instance.main in db (prod, staging)") == 1
    assert 'engine: "mysql" -' in text
    assert "aws_db_instance.main in db (dev): instance_class" in text


def test_a_change_to_the_repos_own_environments_shows():
    entry = (
        '[[environments]]\nroots = "db"\nnames = ["prod"]\nvars = { engine = "%s", size = "s" }\n'
    )
    files = {"db/main.tf": BACKEND + DATABASE, "tffacts.toml": entry % "mysql"}
    repo = changed(files, {"tffacts.toml": entry % "postgres"})
    assert rows(diff(repo)) == {("db", "replace", "aws_db_instance.main")}


def test_a_new_version_shows_what_it_does_inside_unless_it_is_not_at_hand(tmp_path):
    module = checkout("mirror/acme/bin", {"main.tf": data("kept") + data("old")})
    git(module, "tag", "v1.0.0")
    commit(module, {"main.tf": data("kept", "triggers_replace = 2")})
    git(module, "tag", "v1.1.0")
    config = tmp_path / "config.toml"
    config.write_text(f'[releases.mirrors]\n"github.com" = "file://{tmp_path}/mirror"\n')
    source = "github.com/acme/bin?ref=v1.%d.0"
    repo = changed(
        {"main.tf": BACKEND + call("m", source % 0)}, {"main.tf": BACKEND + call("m", source % 1)}
    )
    upgrade = (".", "upgrade", "module.m")
    unsure = {upgrade, (".", "undecided", "module.m")}
    assert rows(diff(repo, "--config", config)) == unsure
    assert (
        rows(diff(repo, "--config", config, "--replace", f"{source % 0}={module.resolve()}"))
        == unsure
    )
    report = diff(repo, "--config", config, "--fetch")
    assert rows(report) == {
        upgrade,
        (".", "destroy", "module.m.terraform_data.old"),
        (".", "replace", "module.m.terraform_data.kept"),
    }
    assert {(each["file"], each["line"]) for each in report["changes"]} == {("main.tf", 4)}
