"""GitLab's and Gitea's CODEOWNERS, and which dialect a repo gets."""

import json
from pathlib import Path

import pytest

from scanner.config.model import parse_config
from scanner.repos.codeowners.gitea import GiteaRules
from scanner.repos.codeowners.gitlab import GitLabRules
from scanner.scan.settings import Settings
from tests.harness import PROJECT, checkout, git, scan, tffacts

SECTIONS = PROJECT / "tests/data/codeowners-sections"


@pytest.fixture
def repo():
    paths = filter(Path.is_file, SECTIONS.rglob("*"))
    files = {path.relative_to(SECTIONS): path.read_bytes() for path in paths}
    return checkout("repo", files, origin="git@gitlab.com:quarry/infra.git")


def test_sections_add_up_on_gitlab(repo):
    facts = scan(repo)
    assert facts["owners"] == ["quarry/base"]
    assert {module["path"]: module["details"]["owners"] for module in facts["modules"]} == {
        "net": ["quarry/base", "quarry/net"],
        "data": ["quarry/base", "quarry/data"],
        "data/raw": ["quarry/base", "quarry/raw"],
    }


def test_a_change_of_dialect_scans_the_commit_again(repo):
    def has_net_team():
        tffacts("scan", repo, "--ref", "HEAD")
        facts = json.loads(Path("facts/quarry__infra.json").read_bytes())
        return "quarry/net" in facts["modules"][-1]["details"].get("owners", [])

    assert has_net_team()
    git(repo, "remote", "set-url", "origin", "git@git.example.com:quarry/infra.git")
    assert not has_net_team()
    Path("tffacts.toml").write_text('owners.dialect = "gitlab"')
    assert has_net_team()


@pytest.mark.parametrize(
    ("origin", "dialect"),
    [
        ("", "github"),
        ("https://github.com/gitlab/x", "github"),
        ("https://gitlab-ci-token:t@GitLab.com/a/b/c.git", "gitlab"),
        ("ssh://git@code.example.com:2222/a/b.git", "gitlab"),
        ("https://code.example.com:443/a/b.git", "gitlab"),
        ("https://code.example.com:3000/a/b.git", "gitea"),
        ("git@gitlab.example.com:a/b.git", "gitlab"),
        ("https://codeberg.org/a/b", "gitea"),
        ("https://bitbucket.org/a/b", "github"),
        ("/srv/gitlab/a.git", "github"),
    ],
)
def test_the_origin_tells_the_dialect(origin, dialect):
    config = b'gitlab.api_url = "https://code.example.com/"\n'
    config += b'gitea.api_url = "https://code.example.com:3000/api/v1"'
    assert Settings(parse_config(config, "c", trusted=True)).dialect(origin) == dialect


@pytest.mark.parametrize(
    ("text", "path", "owners"),
    [
        ("a/b/ @x", "top/a/b/main.tf", ["x"]),
        ("/a/b/ @x", "top/a/b/main.tf", None),
        ("/a @x", "a/main.tf", None),
        ("/a/* @x", "a/b/main.tf", None),
        ("/a/**/*.tf @x", "a/b/c/main.tf", ["x"]),
        ("/ @x", "./main.tf", ["x"]),
        ("/env[0-9]/ @x\n/env[^0-9]/ @y", "env1/main.tf", ["x"]),
        ("/env[0-9/ @x", "env1/main.tf", None),
        ("/my\\ dir/ @x", "my dir/main.tf", ["x"]),
        ("\\#a/ @x", "#a/main.tf", ["x"]),
        ("* @x\r\n/a/ @y\r\n", "a/main.tf", ["y"]),
        ("[S]\n* @x\n[T]\n* @z\n[s]\n/a/ @y", "a/main.tf", ["y", "z"]),
        ("[S] @x\n/b/\n[s] @y\n/a/", "b/main.tf", ["x"]),
        ("* @x\n!/a/\n/a/main.tf @y", "a/main.tf", []),
        ("* @x\n[S]\n* @y\n!/a/", "a/main.tf", ["x"]),
        ("* @x\n/a/", "a/main.tf", []),
        ("* @x # and @y", "main.tf", ["x", "y"]),
        ("* word @g/s/t, a@b.io @@owner", "main.tf", ["@@owner", "a@b.io", "g/s/t"]),
    ],
)
def test_gitlab(text, path, owners):
    assert GitLabRules(text).owners_of(path) == owners


def test_no_expression_makes_giteas_rules_backtrack():
    rules = GiteaRules("(a*)*b @x\n(?=a) @y\n.*\\\\.tf @z")
    assert rules.owners_of("a" * 200 + "/main.tf") == ["z"]
    assert rules.repo_owners() == ["x", "z"]
    assert GiteaRules("").owners_of("main.tf") is None
