"""Reading, writing and finding facts files."""

import json
from pathlib import Path

import msgspec
import pytest

from scanner.errors import InputError
from scanner.facts import store
from scanner.facts.model import Repo
from tests.harness import write_tree
from tests.schema import sample_facts

FACTS = Path("facts")


def text(version=2, **changes):
    return json.dumps(sample_facts(version, **changes), indent=2)


def repo(name):
    return msgspec.convert(sample_facts(repo=name), Repo)


BAD_FILES = [
    ("", "is empty"),
    (text()[:400], "is truncated"),
    ('{\n"a": hunter2}', "not valid JSON at line 2"),
    ('["hunter2"]', "not a facts file"),
    ('{"name": "hunter2"}', "not a facts file"),
    ('{"schema_version": 1, "series": []}', "not a facts file"),
    ('{"a":' * 1_000_000, "nested too deeply"),
    (text().encode().replace(b"live", b"\xff"), "not valid UTF-8"),
    (text(schema_version=3), "has schema_version 3; this tffacts reads 1 to 2. Upgrade tffacts."),
    ('{"repo": {}, "schema_version": 3}', "has schema_version 3"),
    (text(schema_version=0), "has schema_version 0"),
    (text().replace('"root"', '"hunter2"'), "$.modules[0].kind"),
    (text(commit=None), "$.commit"),
    ('{"schema_version": 2, "repo": "a/b"}', "missing required field `org`"),
]


@pytest.mark.parametrize(("content", "message"), BAD_FILES, ids=[case[1] for case in BAD_FILES])
def test_a_bad_file_is_named_and_not_quoted(content, message):
    write_tree(FACTS, {"bad.json": content, "good.json": text(repo="z/z")})
    with pytest.raises(InputError, match=r"bad\.json") as raised:
        list(store.read_repos([FACTS]))
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)
    skipped = []
    read = store.read_repos([FACTS], lambda path, error: skipped.append(path.name))
    assert ([found.repo for found in read], skipped) == (["z/z"], ["bad.json"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_writers_are_read(encoding):
    write_tree(FACTS, {f"{n}.json": text(n).encode(encoding) for n in (1, 2)})
    new, old = store.read_repos([FACTS])
    assert (old.schema_version, old.properties, old.modules[0].outputs) == (1, {}, [])
    assert (new.details, new.modules[0].module_calls[0].line) == (None, 9)


def test_null_is_empty_at_any_depth():
    facts = sample_facts()
    facts["modules"][0]["details"] = {"remote_states": [{"name": "a", "settings": None}]}
    write_tree(".", {"a.json": json.dumps(facts)})
    assert store.read_repo(Path("a.json")).modules[0].details.remote_states[0].settings == {}


@pytest.mark.parametrize("count", [0, 1, 16, 17, 40])
def test_written_facts_are_indented_and_read_back(count):
    written = repo("acme/sub/infra")
    written = msgspec.structs.replace(
        written, modules=written.modules[:1] * count, properties={"modules": '\n  "modules": []'}
    )
    assert len(written.modules) == count
    path = store.write_repo(FACTS, written)
    assert path == FACTS / "acme__sub__infra.json"
    assert path.read_text() == json.dumps(json.loads(path.read_text()), indent=2) + "\n"
    assert store.read_repo(path) == written


@pytest.mark.parametrize("name", ["../../x", "/etc/x", "..\\x", "C:x/y", "a/\0", ".."])
def test_no_name_leaves_the_directory(name):
    path = store.write_repo(FACTS, repo(name))
    assert list(FACTS.iterdir()) == [path]
    assert not path.name.startswith(".") and not set(path.name) & set("\\:")


def test_repos_with_one_file_name_do_not_overwrite_each_other():
    store.write_repo(FACTS, repo("a/b__c"))
    path = store.write_repo(FACTS, repo("a/b__c"))
    with pytest.raises(InputError, match="same file name"):
        store.write_repo(FACTS, repo("a__b/c"))
    assert store.read_repo(path).repo == "a/b__c"


def test_directory_rules():
    write_tree(FACTS, dict.fromkeys(["a.json", "metrics.json", "b.txt", "meta.json/c.json"], ""))
    assert store.facts_files([FACTS, (FACTS / "a.json").resolve()]) == [FACTS / "a.json"]
    with pytest.raises(InputError, match="does not exist"):
        store.facts_files([Path("gone")])
    with pytest.raises(InputError, match="tffacts scan PATH --out empty"):
        store.facts_files([write_tree("empty", {})])


def test_the_newest_readable_file_of_a_repo_wins():
    newer = sample_facts(repo="ACME/Infra", scanned_at="2026-01-02T03:00:00-05:00")
    cut = text(scanned_at="2027-01-01T00:00:00Z")[:-50]
    files = {"a.json": text(), "b.json": json.dumps(newer, sort_keys=True), "c.json": cut}
    write_tree(FACTS, files)
    invalid, duplicates = [], []
    [found] = store.read_repos(
        [FACTS, FACTS],
        on_invalid=lambda path, error: invalid.append(path.name),
        on_duplicate=lambda used, other: duplicates.append((used.name, other.name)),
    )
    assert (found.repo, invalid, duplicates) == ("ACME/Infra", ["c.json"], [("b.json", "a.json")])


def test_find_repo():
    for name in ("acme/infra", "beta/infra"):
        store.write_repo(FACTS, repo(name))
    write_tree(FACTS, {"Acme__Web.json": "never opened", "renamed.json": text(repo="acme/data")})
    for query, name in [("acme/WEB", "Acme__Web"), ("web", "Acme__Web"), ("data", "renamed")]:
        assert store.find_repo(FACTS, query).stem == name
    for query, message in [
        ("infra", "could be acme/infra or beta/infra"),
        ("acme/infar", "Did you mean acme/infra"),
        ("dta", "Did you mean acme/data"),
        ("zzz", "Scan it first"),
    ]:
        with pytest.raises(InputError, match=message):
            store.find_repo(FACTS, query)
