"""The dashboard's trend in a real browser, and the bound on the data behind it."""

import json
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from scanner.analysis.org.history import HISTORY_VERSION, Change, Checked, History
from scanner.output.dashboard.history_data import history_data
from tests.builders import call, module, repo, write_facts
from tests.harness import tffacts
from tests.output.dashboard.page import download

TEAM = "<b>Data</b>"
# The unpinned calls of acme/Infra and of acme/data, which March's run lacks.
MONTHS = {"01": (5, 2), "02": (4, 2), "03": (4, None), "04": (1, 3)}


def unpinned(name, month, count, **fields):
    calls = [call("github.com/acme/vpc", name=f"m{n}") for n in range(count)]
    scanned_at = f"2025-{month}-01T03:00:00Z"
    return repo(name, module(".", module_calls=calls), scanned_at=scanned_at, **fields)


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    """Each month's report has the history up to then. In May a rule is off."""
    base = tmp_path_factory.mktemp("trends")
    (base / "off.toml").write_text('[findings.severity]\nmodule-unpinned = "off"\n')
    for month, (infra, data) in (MONTHS | {"05": MONTHS["04"]}).items():
        write_facts(unpinned("acme/Infra", month, infra), directory=base / month)
        if data:
            write_facts(unpinned("acme/data", month, data, owners=[TEAM]), directory=base / month)
        config = ["--config=off.toml"] if month == "05" else []
        flags = ["--sink=html", "--out", month, "--history=history.json", *config]
        tffacts("aggregate", month, *flags, cwd=base)
    tffacts("aggregate", "04", "--sink=html", "--out=none", cwd=base)
    return base


@pytest.fixture
def visit(browser, months):
    tab, faults = browser.new_page(timezone_id="America/Los_Angeles"), []
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))

    def open_trend(name, state="", width=1440):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(f"{(months / name / 'report.html').as_uri()}#{state}")
        return tab.locator(".trend")

    yield open_trend
    tab.close()
    assert faults == []


def rows(trend):
    """Open the table by keyboard, and give each row's day, warnings, repos and remark."""
    trend.locator("summary").press("Enter")
    expect(trend.locator("table")).to_be_visible()
    cells = [row.locator("th, td").all_inner_texts() for row in trend.locator("tbody tr").all()]
    return [(day, warnings, repos, remark) for day, _, _, warnings, _, repos, remark in cells]


def test_a_missing_repo_does_not_pass_for_a_fix(visit):
    trend = visit("03")
    expect(trend.locator(".trend-warnings .trend-change.dim")).to_have_text("▼ −3 *")
    expect(trend).to_contain_text("Mar 1, 2025 (1 repo, down from 2)")
    assert trend.locator(".trend-warnings .broken").get_attribute("d").count("L") == 1
    trend = visit("04")
    expect(trend.locator(".trend-warnings .trend-change.good")).to_have_text("▼ −3")
    expect(trend.get_by_role("img", name="Warnings: from 7 on Jan 1, 2025 to 4")).to_be_visible()
    assert rows(trend) == [
        ("2025-04-01", "4", "2", "2 repos, up from 1"),
        ("2025-03-01", "4", "1", "1 repo, down from 2"),
        ("2025-02-01", "6", "2", ""),
        ("2025-01-01", "7", "2", ""),
    ]


def test_nor_does_a_rule_that_did_not_run(visit):
    trend = visit("05", "view=repo&repo=acme/Infra")
    expect(trend.locator(".trend-warnings .trend-change.dim")).to_have_text("▼ −5 *")
    expect(trend).to_contain_text("May 1, 2025 (module-unpinned not checked)")


def test_a_team_has_its_own_numbers_and_a_gap_is_no_zero(visit):
    trend = visit("04", f"view=overview&owner={TEAM}", width=360)
    expect(trend.locator(".trend-warnings .trend-change.bad")).to_have_text("▲ +1")
    expect(trend.locator(".trend-warnings circle")).to_have_count(3)
    assert rows(trend) == [
        ("2025-04-01", "3", "1", ""),
        ("2025-03-01", "–", "0", "no Terraform was scanned"),
        ("2025-01-01", "2", "1", ""),
    ]
    assert trend.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_table_can_be_taken_away_and_back_reopens_it(visit):
    trend = visit("04", f"view=overview&owner={TEAM}")
    rows(trend)
    saved = download(trend)
    assert [(row["Day"], row["Warnings"], row["What was checked"]) for row in saved] == [
        ("2025-04-01", "3", ""),
        ("2025-03-01", "", "no Terraform was scanned"),
        ("2025-01-01", "2", ""),
    ]
    trend.page.locator("#tab-findings").click()
    expect(trend).to_have_count(0)
    trend.page.go_back()
    expect(trend.locator("table")).to_be_visible()


def test_one_day_draws_nothing_and_no_history_shows_nothing(visit):
    expect(visit("01")).to_have_text(
        "The history starts on Jan 1, 2025. A trend needs a second day."
    )
    expect(visit("none")).to_have_count(0)


def test_busy_series_are_sampled_and_keep_true_numbers():
    days = [date(2024, 1, 1) + timedelta(n) for n in range(300)]
    busy = [Change(day, 50.0, 0, n, 0, 1, 0) for n, day in enumerate(days)]
    repos = {"quiet": busy[:3]} | {f"r{n}": busy for n in range(500)}
    packed = history_data(History(HISTORY_VERSION, days, [Checked((), ())], busy, {}, repos))
    assert len(json.dumps(packed, separators=(",", ":"))) < 1_500_000
    assert (packed["org"][0], len(packed["org"])) == (1, 301)
    assert [change[0] for change in dict(packed["repos"])["quiet"][1:]] == [0, 1, 2]
    step, *changes = dict(packed["repos"])["r0"]
    assert step > 1
    kept = [day for day in range(300) if day == 0 or (299 - day) % step == 0]
    assert [(day, warnings) for day, _, _, warnings, *_ in changes] == [(n, n) for n in kept]
