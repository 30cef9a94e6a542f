"""What `tffacts scan` records of a checkout."""

import json
from pathlib import Path

from tests.harness import checkout, git, scan, tffacts, write_tree

FILES = {
    "main.tf": 'variable "a" {}\n',
    "db/main.tf": 'variable "b" {}\n',
    "free/main.tf": 'variable "c" {}\n',
    "db/terraform.tfstate": "{}",
    ".github/CODEOWNERS": "* @acme/platform\n/db/ @acme/data\n/free/\n",
}


def test_name_commit_owners_and_state_files():
    repo = checkout("repo", FILES, "https://user:SECRET@example.com/acme/infra.git")
    facts = scan(write_tree(repo, {"untracked.tfstate": "{}"}))
    assert (facts["repo"], facts["commit"]) == ("acme/infra", git(repo, "rev-parse", "HEAD"))
    assert facts["owners"] == ["acme/platform"]
    owners = {module["path"]: module["details"].get("owners") for module in facts["modules"]}
    assert owners == {".": None, "db": ["acme/data"], "free": ["unowned"]}
    assert facts["details"]["state_files"] == ["db/terraform.tfstate"]
    assert "dirty" not in facts["details"]
    assert "SECRET" not in json.dumps(facts)


def test_a_directory_of_checkouts_in_every_state():
    for name in ("detached", "edited", "deleted", "reowned", "corrupt"):
        checkout(f"all/{name}", FILES)
    git("all/detached", "switch", "--detach")
    git("all/detached", "worktree", "add", "../linked")
    git("all", "clone", "--depth=1", Path("all/edited").absolute().as_uri(), "shallow")
    git(write_tree("all/unborn", FILES), "init")
    Path("all/deleted/db/main.tf").unlink()
    edits = ["edited/main.tf", "reowned/.github/CODEOWNERS", "corrupt/.git/HEAD", "plain/main.tf"]
    write_tree("all", dict.fromkeys(edits, "# changed\n"))

    assert "git failed" in tffacts("scan", "all").stderr
    found = [json.loads(path.read_bytes()) for path in Path("facts").glob("*.json")]
    assert {one["repo"]: (bool(one["commit"]), "dirty" in one["details"]) for one in found} == {
        **{f"local/{name}": (True, False) for name in ("detached", "linked", "shallow")},
        **{f"local/{name}": (True, True) for name in ("edited", "deleted", "reowned")},
        **{f"local/{name}": (False, False) for name in ("corrupt", "unborn", "plain")},
    }


def test_without_git():
    checkout("repo", FILES, "git@example.com:acme/infra.git")
    assert "git is not installed" in tffacts("scan", "repo", env={"PATH": ""}).stderr
    facts = json.loads(Path("facts/local__repo.json").read_bytes())
    assert (facts["commit"], len(facts["modules"])) == ("", 3)
