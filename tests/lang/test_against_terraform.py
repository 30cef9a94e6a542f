"""Generated expressions never contradict real Terraform.

`ORACLE_SEEDS=0:60000` judges more than the suite's quick share.
"""

import json
import os

import pytest

from scanner.lang.functions import BUILT_IN
from tests.harness import program
from tests.lang.oracle import calls, judge, prelude
from tests.lang.oracle.comparison import Standing, compare
from tests.lang.oracle.generator import generate
from tests.lang.oracle.ours import our_verdict

SEEDS = range(*map(int, os.environ.get("ORACLE_SEEDS", "0:1200").split(":")))
MOST_HELD_BACK = 0.03


@pytest.fixture(scope="module")
def terraform():
    found = program("terraform")
    if not judge.version(found).startswith(judge.VERSION):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"the Terraform on the PATH is not {judge.VERSION}x")
    return found


def test_generated_expressions_never_contradict_terraform(terraform):
    verdicts = judge.judge(terraform, [*prelude.NAMES, *map(generate, SEEDS)])
    standings = {
        text: compare(theirs, our_verdict(text)).standing for text, theirs in verdicts.items()
    }
    wrong = [text for text, standing in standings.items() if standing is Standing.CONTRADICTS]
    assert [(text, str(verdicts[text]), str(our_verdict(text))) for text in wrong] == []
    assert list(standings.values()).count(Standing.HELD_BACK) < MOST_HELD_BACK * len(standings)
    # A judge that gave no verdicts, or only errors, would find no contradiction either.
    assert sum(verdict.value is not None for verdict in verdicts.values()) > len(verdicts) / 2
    assert sum(verdict.crashed for verdict in verdicts.values()) < len(verdicts) / 1000


def test_every_function_is_generated_and_built_in(terraform):
    listing = json.loads(judge.run(terraform, ".", "metadata", "functions", "-json").stdout)
    names = {name.removeprefix("core::") for name in listing["function_signatures"]}
    assert set(calls.CALLS) == names
    # The evaluator itself has try and can. Terraform keeps list and map only to refuse them.
    ours = {name for name in BUILT_IN if not name.startswith("provider::")}
    assert {*ours, "try", "can"} - {"list", "map"} == names


@pytest.mark.parametrize(
    ("theirs", "ours", "standing"),
    [
        ("[1, sensitive(2)]", "[1, sensitive(2)]", Standing.AGREES),
        ("[][0]", "{}.a", Standing.AGREES),
        ("1", '"1"', Standing.CONTRADICTS),
        ("0.1", "0.10000000000000000001", Standing.CONTRADICTS),
        ('["a"]', 'tolist(["a"])', Standing.CONTRADICTS),
        ("{ a = 1 }", "{ b = 1 }", Standing.CONTRADICTS),
        ("var.null_string", "null", Standing.CONTRADICTS),
        ("[local.unknown_number]", "[1]", Standing.CONTRADICTS),
        ("1", "local.unknown_string", Standing.CONTRADICTS),
        ("1", "[][0]", Standing.CONTRADICTS),
        ("[][0]", "1", Standing.CONTRADICTS),
        ("{ a = sensitive(1) }", "{ a = 1 }", Standing.CONTRADICTS),
        ("sensitive([1])", "[sensitive(1)]", Standing.CONTRADICTS),
        ("1", "sensitive(1)", Standing.HELD_BACK),
        ("[1]", "[local.unknown]", Standing.HELD_BACK),
        ("[][0]", "local.unknown", Standing.HELD_BACK),
    ],
)
def test_the_comparison_tells_verdicts_apart(theirs, ours, standing):
    assert compare(our_verdict(theirs), our_verdict(ours)).standing is standing
