"""The findings `call-invalid` and `value-invalid`, which need `scan --values`."""

from pathlib import Path

import pytest

from scanner.analysis.findings.rules.value_rules import call_invalid, value_invalid
from tests.cli.house import ROOT, explained, of_rule, scanned
from tests.harness import tffacts

CALL = 'module "q" {\n  source   = "../queue"\n  for_each = toset(["a", "b"])\n  size = 0\n}\n'
FILES = {
    "call/main.tf": f"{call_invalid.example}\n{ROOT}",
    "call/bucket/main.tf": "",
    "call/staging.tfvars": "",
    "call/production.tfvars": "",
    "value/main.tf": f"{value_invalid.example}\n{ROOT}",
    "value/staging.tfvars": "",
    "value/production.tfvars": "size = 1\n",
    "queue/main.tf": 'variable "size" {}\noutput "o" { value = local.nothing }\n',
    "one/main.tf": CALL + ROOT,
    "two/main.tf": CALL.replace('"q"', '"other"') + ROOT,
    "torn/main.tf": ROOT + 'module "m" { source = "./gone" }\n',
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    base = tmp_path_factory.mktemp("invalid")
    scanned(base, "values", FILES, "--values")
    scanned(base, "plain", FILES)
    moved = {name: "\n\n" + text.replace('"a", ', "") for name, text in FILES.items()}
    scanned(base, "moved", moved, "--values")
    return base


def test_a_problem_is_one_finding_in_each_root(base):
    repo = explained(base / "values", "", "--fail-on=error", code=1)
    [call] = of_rule(repo, "call-invalid")
    assert (call["subject"], call["file"], call["line"]) == (
        "module.logs.var.versioned",
        "call/main.tf",
        4,
    )
    assert call["message"].endswith('"versioned". It fails in production and staging.')
    one, two, value = of_rule(repo, "value-invalid")
    assert [each["module"] for each in (one, two, value)] == ["one", "two", "value"]
    assert one["cause"] == two["cause"] != value["cause"]
    assert value["message"].endswith("The size must be positive. It fails in staging.")
    assert [each["module"] for each in of_rule(repo, "module-missing")] == ["torn"]


@pytest.mark.parametrize(
    ("now", "then"), [("moved", "values"), ("plain", "values"), ("values", "plain")]
)
def test_neither_moved_lines_nor_a_plain_scan_make_a_change(base, now, then):
    done = tffacts("aggregate", base / now, "--baseline", base / then, "--sink=json")
    assert "0 new, 0 fixed" in done.stdout


def test_a_plain_scan_says_that_they_were_not_checked(base):
    done = tffacts("aggregate", base / "plain", "--sink=openmetrics", "--sink=markdown")
    assert "-invalid" not in Path("metrics/metrics.prom").read_text()
    report = Path("metrics/report.md").read_text()
    for text in (done.stdout, tffacts("explain", base / "plain").stdout, report):
        assert "call-invalid" in text and "No instances are stored" in text
    repo = explained(base / "plain", "", "--module=call", "--fail-on=error")
    missed = [each["rule"] for each in repo["not_checked"] if "--values" in each["reason"]]
    assert missed == ["call-invalid", "value-invalid"]
