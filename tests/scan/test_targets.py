"""Several targets, several processes, and mistakes on the command line."""

import os
from pathlib import Path

from tests.harness import checkout, git, tffacts, write_tree

MAIN = {"main.tf": 'variable "a" {}\n'}


def test_a_directory_of_checkouts_gives_one_file_each():
    checkout("src/a", MAIN, origin="git@github.com:acme/a.git")
    checkout("src/b", {"README": ""}, origin="https://gitlab.com/acme/sub/b")
    done = tffacts("scan", "src")
    assert sorted(os.listdir("facts")) == ["acme__a.json", "acme__sub__b.json"]
    assert done.stdout.splitlines() == [
        "acme/a: 1 module, 0 roots",
        "acme/sub/b: no Terraform",
        "Wrote the facts of 2 repos (1 file) to facts.",
    ]


def test_mistakes_are_refused_before_anything_is_written():
    write_tree("one/infra", MAIN)
    write_tree("two/infra", MAIN)
    for args, message in [
        (["one", "two", "--repo", "a/b"], "--repo names one repo"),
        (["missing"], "missing does not exist"),
        (["one", "--jobs", "0"], "--jobs"),
    ]:
        assert message in tffacts("scan", *args, code=2).stderr
    assert not Path("facts").exists()


def test_a_bad_target_does_not_stop_the_others():
    write_tree("src", {"README.md": "", "one/infra/main.tf": "", "two/infra/main.tf": ""})
    done = tffacts("scan", "src/README.md", "src/one/infra", "gone", "src/two/infra", code=2)
    for cause in ("is not a directory", "does not exist", "would both be stored as local/infra"):
        assert cause in done.stderr
    assert done.stdout.endswith("1 repo (1 file) to facts. Left out 3 targets.\n")


def test_a_checkout_is_scanned_and_not_its_linked_work_tree():
    git(checkout("src/b", MAIN, origin="git@github.com:acme/b.git"), "worktree", "add", "../a")
    checkout("src/c", MAIN)
    assert f"Scan {Path('src/a')} alone" in tffacts("scan", "src", code=2).stderr
    assert sorted(os.listdir("facts")) == ["acme__b.json", "local__c.json"]


def test_replacing_the_facts_of_another_source_warns():
    def warns(*args):
        return "held the facts from" in tffacts("scan", *args).stderr

    a, b = write_tree("a/terraform", MAIN), write_tree("b/terraform", MAIN)
    assert [warns(a), warns(a), warns(b), warns(b.resolve())] == [False, False, True, False]
    assert not warns(a, "--repo", "local/terraform")
    origins = ["git@github.com:acme/x", "https://github.com/acme/x", "https://gitlab.com/acme/x"]
    clones = [checkout(f"c{n}", MAIN, origin=origin) for n, origin in enumerate(origins)]
    assert list(map(warns, clones)) == [False, False, True]


def test_a_failing_target_does_not_stop_the_others():
    Path("facts/local__a.json/in-the-way").mkdir(parents=True)
    done = tffacts("scan", write_tree("a", MAIN), write_tree("b", MAIN), code=3)
    assert "local/a" in done.stderr
    assert Path("facts/local__b.json").is_file()


def test_any_number_of_jobs_gives_the_same_bytes():
    padding = "# padding\n" * 10_000
    files = {f"m{n}/main.tf": f'{padding}variable "v{n}" {{}}\n' for n in range(40)}
    targets = [write_tree("big", files), *(write_tree(f"r{n}", MAIN) for n in range(30))]
    env = {"SOURCE_DATE_EPOCH": "0"}
    tffacts("scan", "big", "--out", "alone", "--jobs", 1, env=env)
    tffacts("scan", "big", "--out", "forked", "--jobs", 3, env=env)
    tffacts("scan", *targets, "--out", "spawned", "--jobs", 2, env=env)
    written = {Path(out, "local__big.json").read_bytes() for out in ("alone", "forked", "spawned")}
    assert len(written) == 1


def test_a_small_scan_starts_no_pool():
    done = tffacts("scan", write_tree("a", MAIN), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "scanner.scan.pool" in done.stderr
    assert "multiprocessing" not in done.stderr
