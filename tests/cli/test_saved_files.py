"""Files as people save and name them give the clean file's result, or a message with the cause."""

import json
from pathlib import Path

import pytest

from tests.harness import scan, tffacts, write_tree
from tests.schema import sample_facts

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
OWNERS = "# Équipe\n* @acme/all\n/live/ @acme/live\n"
SAVED = {
    "bom": OWNERS.encode("utf-8-sig"),
    "utf-16": OWNERS.encode("utf-16"),
    "latin-1": OWNERS.encode("latin-1"),
    "crlf": OWNERS.replace("\n", "\r\n"),
    "cr": OWNERS.replace("\n", "\r"),
    "unterminated": OWNERS.rstrip(),
}


def test_codeowners_however_it_was_saved():
    for name, content in SAVED.items():
        write_tree(name, {"CODEOWNERS": content, "live/main.tf": ""})
    tffacts("scan", *SAVED)
    for name in SAVED:
        facts = json.loads(Path(f"facts/local__{name}.json").read_bytes())
        owners = facts["owners"], facts["modules"][0]["details"]["owners"]
        assert owners == (["acme/all"], ["acme/live"]), name


def test_accents_and_spaces_in_an_ascii_locale():
    files = {
        "CODEOWNERS": "* @acme/all\n/prod\\ é/ @acme/live",
        "prod é/maïn.tf": 'module "m" { source = "./mód" }',
        "prod é/mód/main.tf": "",
        "ïgnored/main.tf": "",
    }
    config = '[scan]\nignore_dirs = ["ïgnored"]'
    facts = scan(write_tree("dépôt 1", files), config=config, env=ASCII_LOCALE)
    assert (facts["repo"], facts["details"]["skipped_dirs"]) == ("local/dépôt 1", ["ïgnored"])
    caller, called = facts["modules"]
    assert caller["module_calls"][0]["address"] == called["path"] == "prod é/mód"
    assert caller["details"]["owners"] == ["acme/live"]


def test_a_name_in_the_wrong_letter_case_is_not_read_and_says_so():
    names = ["a/MAIN.TF", "Main.tf", "codeowners", ".github/Codeowners", "a/codeowners"]
    done = tffacts("scan", write_tree("repo", dict.fromkeys(names, "")))
    said = " ".join(done.stderr.split())
    assert "letter case: .github/Codeowners, a/MAIN.TF, codeowners. " in said
    assert "1 module," in done.stdout


@pytest.mark.parametrize("argument", ["facts", "facts/INFRA.JSON"])
def test_facts_with_an_extension_in_capitals(argument):
    write_tree("facts", {"INFRA.JSON": json.dumps(sample_facts()).encode("utf-16")})
    [repo] = json.loads(tffacts("explain", argument, "--format", "json").stdout)["repos"]
    assert repo["repo"] == sample_facts()["repo"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("# Ours\r[scan]\r", "lone CR"),
        ("[scan]\r\nopentofu =\xa0true\r\n", "no-break space"),
        ("[owners]\nproperty = “team”", "curly quote"),
    ],
)
def test_a_look_alike_in_the_config_is_named(config, cause):
    write_tree(".", {"tffacts.toml": config})
    assert cause in " ".join(tffacts("scan", ".", code=2).stderr.split())
