"""Which environments a root has, by config and by convention, and what each is run with."""

import json

import pytest

from scanner.config.environments import captures
from scanner.config.model import parse_config
from scanner.errors import InputError
from scanner.loader.environments import Environments
from scanner.loader.packages import Package
from scanner.repos.worktree import WorkTree
from tests.harness import tffacts, write_tree

CAPTURES = [
    ("live/{root}", "live/db", {"root": "db"}),
    ("./live/{root}/", "live/db", {"root": "db"}),
    ("live/{root}", "live/db/x", None),
    ("live/{root}", "a/live/db", None),
    ("db", "live/db", None),
    ("*/{env}/**", "live/prod", {"env": "prod"}),
    ("**/app-{name}.d", "a/b/app-web.d", {"name": "web"}),
    ("ab{name}ba", "aba", None),
    ("{a}/{a}", "x/y", None),
    ("{a}/**/{b}", "w/x/y/z", {"a": "w", "b": "z"}),
    ("{root}", ".", None),
    *[(pattern, ".", {}) for pattern in (".", "*", "**")],
]

MISTAKES = [
    ("names = ['a']", "environments[0].roots is missing"),
    ("roots = '../hunter2'", "roots leaves the repo"),
    ("roots = 'a'\nvar_files = ['a/../../hunter2']", "var_files leaves the repo"),
    ("roots = 'a'\nbackend_files = ['/hunter2']", "backend_files leaves the repo"),
    ("roots = 'live\\hunter2'", "roots has a backslash"),
    ("roots = '{a}-{b}'", "one {name} in each part"),
    ("roots = 'a'\nnames = ['x', 'x']", "same name twice"),
    ("roots = 'a'\nnames = ['../hunter2']", "names[0] must be a name"),
    ("roots = 'a'\nworkspace = '{env}'", "workspace uses {env}, which is not defined. Set names"),
    ("roots = '{root}'\nbackend.key = 'hunter2/{rot}'", "backend uses {rot}"),
    ("roots = 'a'\nvars.x = nan", "holds inf or nan"),
    ("roots = 'a'\nbackend.key = 1.5", "backend.key must be a string"),
    ("roots = 'a'\nvar_file = []", "Did you mean environments[0].var_files?"),
]


@pytest.fixture
def environments(tmp_path):
    def find(files, config="", **options):
        tree = WorkTree(write_tree(tmp_path / "repo", files))
        repo = Package(tree, opentofu=False, is_withheld=lambda path: "mine" in path)
        config = parse_config(config.encode(), "c", trusted=False)
        return Environments(repo, lambda: "Acme/Infra", config, **options)

    return find


def files_by_name(found):
    return {each.name: [file.name for file in each.variables] for each in found}


@pytest.mark.parametrize(("pattern", "directory", "expected"), CAPTURES)
def test_a_pattern_matches_the_whole_path(pattern, directory, expected):
    assert captures(pattern, directory) == expected


@pytest.mark.parametrize(("entry", "message"), MISTAKES, ids=[each for _, each in MISTAKES])
def test_a_mistake_is_named_without_its_value(entry, message):
    with pytest.raises(InputError, match=r"^my\.toml: ") as raised:
        parse_config(f"[[environments]]\n{entry}".encode(), "my.toml", trusted=True)
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_convention_finds_environments_and_nothing_else(environments):
    real = ["prod.tfvars", "envs/dev.tfvars.json", "vars/qa.auto.tfvars", "tfvars/latest.tfvars"]
    others = """
        terraform.tfvars a.auto.tfvars common.tfvars envs/Shared.tfvars global.tfvars .old.tfvars
        example.tfvars prod.sample.tfvars terraform.example.tfvars x.tfvars.example lone.tfbackend
        secrets.tfvars backend-prod.tfvars config/a.tfvars envs/deep/b.tfvars env/main.tf
        env/its_own.tfvars envs/prod.tfvars
    """
    files = {f"app/{name}": "{}" if "json" in name else "" for name in real + others.split()}
    files |= {"app/dev.s3.tfbackend": 'key = "dev"', "app/prod.tfbackend": "use_lockfile = true"}
    found = environments(files | {"unit/terragrunt.hcl": "", "unit/region.tfvars": ""})
    assert sorted(name for each in files_by_name(found.of("app")).values() for name in each) == [
        f"app/{name}" for name in sorted(real)
    ]
    assert [(each.name, each.workspace, each.backend) for each in found.of("app")] == [
        ("dev", None, {"key": "dev"}),
        ("latest", None, {}),
        ("prod", None, {"use_lockfile": "true"}),
        ("qa", None, {}),
    ]
    assert found.of("unit") == []


def test_the_first_entry_wins_and_the_repos_own_come_last(environments):
    own = """
        from_a_later_release = true
        github.api_url = "https://example.com"
        environments = [{ roots = "**", names = ["own"] }]
    """
    config = """environments = [
        { repo = "other/*", roots = "**", names = ["other"] },
        { repo = "acme/*", roots = "live/{env}/*", names = ["dev", "prod"] },
        { roots = "live/**" },
    ]"""
    found = environments({"tffacts.toml": own, "live/x/y/qa.tfvars": ""}, config)
    names = [[each.name for each in found.of(path)] for path in ("live/prod/a", "live/x/y", "b")]
    assert (names, found.fault) == ([["prod"], [None], ["own"]], "")


def test_an_entry_fills_in_its_names_and_passes_over_missing_files(environments):
    config = """
        [[environments]]
        roots = "live/{root}"
        names = ["prod"]
        workspace = "{root}-{env}"
        var_files = ["v/{env}.tfvars", "v/{env}/{root}.tfvars"]
        backend_files = ["a.hcl", "b.hcl"]
        backend = { key = "{env}/{root}", endpoints = { s3 = "last" } }
    """
    first = 'key = "x"\nbucket = "first"\nendpoints = { iam = "first" }\ndynamodb_table = "x"'
    files = {"v/prod.tfvars": "", "a.hcl": first, "b.hcl": 'bucket = "b"\ndynamodb_table = null'}
    [prod] = environments(files, config).of("live/db")
    assert (prod.workspace, files_by_name([prod])) == ("db-prod", {"prod": ["v/prod.tfvars"]})
    assert prod.backend == {
        "key": "prod/db",
        "bucket": "b",
        "endpoints.s3": "last",
        "dynamodb_table": None,
    }
    assert prod.paths == ["v/prod.tfvars", "v/prod/db.tfvars", "a.hcl", "b.hcl", "tffacts.toml"]


def test_withheld_files_can_be_left_out(environments):
    files = {"a/mine.tfvars": "", "a/prod.tfvars": ""}
    config = "environments = [{ roots = 'b', var_files = ['a/prod.tfvars', 'a/mine.tfvars'] }]"
    assert list(files_by_name(environments(files).of("a"))) == ["mine", "prod"]
    found = environments(files, config, reads_withheld=False)
    assert list(files_by_name(found.of("a"))) == ["prod"]
    assert files_by_name(found.of("b")) == {None: ["a/prod.tfvars"]}


def test_a_link_out_of_the_repo_is_not_followed(environments, tmp_path):
    write_tree(tmp_path, {"outside": 'key = "x"', "repo/main.tf": ""})
    for name in ("prod.tfvars", "prod.tfbackend"):
        (tmp_path / "repo" / name).symlink_to("../outside")
    [prod] = environments({}).of(".")
    assert (prod.variables[0].fault, prod.backend) == ("is outside the repo", {})


def test_vars_of_any_type_override_the_files():
    config = """
        [[environments]]
        roots = "."
        names = ['a"b']
        var_files = ["v.tfvars"]
        vars.x = { text = "{env} {kept} ${a}", list = [1, 2.5, true], day = 2026-01-02 }
    """
    main = 'variable "x" {}\nvariable "y" {}\n'
    main += 'resource "a_b" "c" {\n  x = var.x\n  y = var.y\n}\n'
    write_tree("repo", {"main.tf": main, "v.tfvars": "x = 1\ny = 2", "tffacts.toml": config})
    [root] = json.loads(tffacts("expand", "repo", "--env", "*", "--format", "json").stdout)["roots"]
    x = {"text": 'a"b {kept} ${a}', "list": [1, 2.5, True], "day": "2026-01-02"}
    assert root["instances"][0]["values"] == {"x": x, "y": 2}


def test_expand_warns_once_of_entries_that_it_cannot_use(tmp_path):
    root = 'terraform {\n  backend "s3" {}\n}\n'
    mistaken = '[[environments]]\nroots = "*"\nname = ["prod"]\n'
    repo = write_tree(tmp_path / "r", {"a/x.tf": root, "b/x.tf": root, "tffacts.toml": mistaken})
    warned = tffacts("expand", repo).stderr
    assert warned.count("warning: tffacts.toml: unknown key environments[0].name.") == 1
    refused = tffacts("expand", repo, "--env", "prod", code=2).stderr
    assert "Did you mean" in refused and "Correct tffacts.toml first." in refused
