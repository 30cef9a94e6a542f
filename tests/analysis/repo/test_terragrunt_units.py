"""Terragrunt units in metrics, findings and reports."""

import json
from collections import Counter
from pathlib import Path

from tests.builders import DETAILS, call, diagnostic, module, provider, repo, write_facts
from tests.harness import tffacts


def state(key, locking):
    return {
        "backend": "s3",
        "state": {"settings": {"bucket": "acme", "key": key}, "locking": locking},
    }


def live(units, *modules):
    write_facts(repo("acme/live", *modules, details=DETAILS | {"terragrunt_units": units}))


def explained(*args):
    return json.loads(tffacts("explain", "--format=json", *args).stdout)["repos"][0]


def test_a_repo_of_units_alone():
    live(
        [
            {"path": "a", "module_call": call("x.io/a"), "owners": ["data"], **state("k", "off")},
            {
                "path": "b",
                "module_call": call("x.io/a", "git", "main", "range"),
                **state("k", "on"),
            },
            {
                "path": "c",
                "module_call": call("gone", "local"),
                "diagnostics": [diagnostic("r.hcl")],
            },
            {
                "path": "d",
                "module_call": call("?", "unknown"),
                "diagnostics": [diagnostic("r.hcl")],
            },
        ]
    )
    assert sorted((each["module"], each["rule"]) for each in explained()["findings"]) == [
        *(("a", "module-unpinned"), ("a", "state-shared"), ("a", "state-unlocked")),
        *(("b", "module-branch-ref"), ("b", "state-shared")),
        *(("c", "module-missing"), ("c", "parse-error")),
        *(("d", "module-source-unknown"), ("d", "parse-error")),
    ]
    assert len(explained("--owner=data")["findings"]) == 3
    assert "A Terragrunt unit." in tffacts("explain", "--module=b").stdout

    assert "4 Terragrunt units" in tffacts("aggregate").stdout
    totals = Counter()
    for each in json.loads(Path("metrics/metrics.json").read_bytes())["series"]:
        totals[each["name"]] += each["value"]
    expected = {"tf_repos": 1, "tf_module_calls": 4, "tf_parse_errors": 1, "tf_hygiene_score": 80}
    assert {name: totals[name] for name in expected} == expected
    assert not {"tf_modules", "tf_backend", "tf_required_version"} & set(totals)


def test_what_terragrunt_supplies_is_not_missing_from_a_root():
    def root(path):
        details = {"state": state("same", "off")["state"]}
        return module(path, "root", backend="s3", providers=[provider("aws")], details=details)

    live(
        [
            {"path": "beside", **state("one", "on")},
            {"path": "live", "module_call": call("called", "local"), **state("two", "on")},
        ],
        *map(root, ("alone", "beside", "called")),
    )
    assert {each["module"] for each in explained()["findings"]} == {"alone"}
