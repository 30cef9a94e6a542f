"""The dashboard in a real browser. Any console error or request fails the test that caused it."""

import os
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.analysis.released import released, write_releases
from tests.builders import call, diagnostic, module, repo, run_report, write_facts
from tests.harness import program, tffacts

VPC = "github.com/acme/vpc"
HOSTILE = "</script><img src=//127.0.0.1:1/x onerror=alert(1)>\"'&amp;<!--"
SCANNED = datetime(2026, 1, 2, 4, 4, 5, tzinfo=UTC)


def root(path, key, locking="on", **fields):
    state = {"settings": {"bucket": "states", "key": key}, "locking": locking}
    details = {"state": state, "locations": {"backend": "versions.tf:4"}}
    return module(path, "root", backend="s3", required_version="~> 1.9", details=details, **fields)


def org(*, now):
    """Since the baseline, `infra` broke a file and `network` pinned its call."""
    pinned = call(VPC, version="v2.0.0", pinned="exact")
    broken = [diagnostic("prod/main.tf")] if now else []
    return [
        repo("acme/infra", root("prod", "a", module_calls=[call(VPC)], diagnostics=broken)),
        repo("acme/network", root("prod", "b", module_calls=[pinned if now else call(VPC)])),
        repo(
            "acme/payments",
            root("live", "a"),
            root("test", "c", "off", module_calls=[call(VPC)]),
            owners=["acme/money"],
        ),
    ]


def hostile():
    calls = [call(HOSTILE), call(HOSTILE, version=HOSTILE, pinned="exact", name="b")]
    odd = module(HOSTILE, module_calls=calls, diagnostics=[diagnostic(HOSTILE, summary=HOSTILE)])
    return repo("acme/odd", odd, owners=[HOSTILE, "__proto__", "a\x1b[31m\u202eb"])


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    base = tmp_path_factory.mktemp("reports")
    many = [repo(f"acme/r{n}", module(".", module_calls=[call(VPC)])) for n in range(120)]
    write_facts(*org(now=False), directory=base / "old")
    write_facts(*org(now=True), directory=base / "org")
    write_facts(hostile(), *many, directory=base / "many")
    write_facts(repo("acme/bare", module("."), details=None), directory=base / "gaps")
    (base / "gaps/acme__torn.json").write_text("{")
    run_report(base / "gaps/meta/run.acme.json", bare="cached", down="failed")
    runs = {"org": ["--baseline", "old"], "many": [], "gaps": ["--skip-invalid"]}
    for name, options in runs.items():
        tffacts("aggregate", name, "--sink", "html", "--out", name, *options, cwd=base)
    (base / "off.toml").write_text('[findings.severity]\nstate-shared = "off"\n')
    tffacts("aggregate", "org", "--sink", "html", "--out", "off", "--config", "off.toml", cwd=base)
    house = """
        findings.ignore = [{ repo = "payments", rule = "state-unlocked", reason = "<b>Solo</b>" }]
        rules = [
          { name = "no-live", query = "select * from modules where module = 'live'" },
          { name = "tagged", query = "select * from instances where tags is null" },
        ]
    """
    (base / "house.toml").write_text(house)
    tffacts("aggregate", "org", "--sink=html", "--out=house", "--config=house.toml", cwd=base)
    vpc = released("git", VPC, "v2.0.0 v2.1.0 v3.0.0", error="Timed out.")
    write_releases(vpc, released("tool", "terraform", "1.9.0 2.0.0"), directory=base / "meta")
    tffacts("aggregate", "org", "--sink=html", "--out=known", "--snapshots=meta", cwd=base)
    return base


@pytest.fixture(scope="module")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"),
            chromium_sandbox=not is_root,
            args=["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab, reports):
    faults = []
    watchers = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, watcher in watchers.items():
        tab.on(event, watcher)

    def open_report(name, state="", width=1440, now=SCANNED):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": 900})
        tab.clock.set_fixed_time(now)
        tab.goto(f"{(reports / name / 'report.html').as_uri()}#{state}")
        return tab

    yield open_report
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert faults == []


def column(page, title):
    return page.locator(f'td[data-title="{title}"]')


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_first_screen(visit):
    page = visit("org")
    shown = {
        "Terraform": "3 repos4 roots",
        "Findings": "6 open1 error5 warnings",
        "Since the baseline": "1 new1 fixed",
        "States": "1 shared1 unlocked",
        "Hygiene score": "▲ +6.7",
        "New and fixed": "new Unclosed block",
        "Shared and unlocked states": "2 places in 2 repos",
        "Most used modules": "unpinned×2v2.0.0×1",
        "Fix first, by team": "acme/money",
    }
    for name, text in shown.items():
        expect(region(page, name)).to_contain_text(text)
        expect(region(page, name)).to_be_in_viewport(ratio=1)
    rate = region(page, "Rates by rule").get_by_role("row", name="module-unpinned")
    expect(rate).to_contain_text("67% 2 of 350% 2 of 4")


def test_age_follows_the_viewers_clock(visit):
    expect(visit("org").locator("#freshness")).to_have_text(re.compile("^Scanned 1 hour ago"))
    later = visit("org", now=SCANNED.replace(day=12)).locator("#freshness")
    expect(later).to_contain_text("3 repos older than 2 days · Scanned 10 days ago")


def test_versions_stand_beside_the_latest(visit):
    page = visit("known", "view=modules")
    expect(column(page, "Latest")).to_have_text(["v3.0.0 stale", "2.0.0"])
    expect(column(page, "Behind")).to_have_text(["major 2", "major 1"])
    expect(visit("org", "view=modules").locator("#view")).to_contain_text("tffacts releases")


def test_search(visit):
    page = visit("org")
    page.get_by_role("searchbox").press_sequentially("PAYMENTS unlock")
    expect(column(page, "Rule")).to_have_text(["state-unlocked"])
    page.get_by_role("searchbox").fill("network")
    expect(page.locator("#view")).to_have_text("No findings match. See 1 repo.")
    page.get_by_role("link", name="1 repo").click()
    expect(column(page, "Repo")).to_have_text(["acme/network"])


def test_filters_combine_and_live_in_the_url(visit):
    page = visit("org", "view=findings")
    steps = [
        ("Owner", "acme/platform", ["parse-error", "module-unpinned", "state-shared"]),
        ("Severity", "warning", ["module-unpinned", "state-shared"]),
        ("Rule", "state-shared", ["state-shared"]),
        ("Repo", "acme/payments", []),
    ]
    for label, value, rules in steps:
        page.get_by_label(label, exact=True).select_option(value)
        expect(column(page, "Rule")).to_have_text(rules)
    page.go_back()
    expect(page.get_by_label("Repo", exact=True)).to_have_value("")
    page.reload()
    expect(column(page, "Rule")).to_have_text(["state-shared"])
    page.get_by_role("link", name="Clear filters").click()
    page.get_by_label("Status").select_option("fixed")
    expect(column(page, "Where")).to_contain_text(["acme/network"])


def test_drill_down(visit):
    page = visit("org", "view=findings&rule=module-unpinned")
    page.get_by_role("link", name="2 places").click()
    expect(column(page, "Where")).to_contain_text(["acme/infra", "acme/payments"])
    page.get_by_role("link", name="acme/payments").click()
    expect(region(page, "Hygiene score")).to_contain_text("pinnedfail0 of 130+30.0")
    expect(region(page, "Backends")).to_contain_text("s3off1")
    expect(region(page, "Findings")).to_contain_text("3 findings")
    region(page, "Modules in use").get_by_role("link", name=VPC).click()
    expect(column(page, "Version")).to_have_text(["unpinned", "unpinned", "v2.0.0"])


def test_sort_and_page_by_keyboard(visit):
    page = visit("many", "view=repos&owner=acme/platform")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for _ in ("owner", "rule", "severity", "clear", "sort by repo"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(column(page, "Repo")).to_have_text([f"acme/r{n}" for n in range(50)])
    page.keyboard.press("Space")
    expect(column(page, "Repo").first).to_have_text("acme/r119")
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator(".pager")).to_contain_text("51–100 of 120")
    page.keyboard.press("Enter")
    expect(column(page, "Repo")).to_have_text([f"acme/r{n}" for n in range(19, -1, -1)])


def test_hostile_names_stay_text_and_fit_a_phone(visit):
    page = visit("many", width=380)
    views = ("findings", "repos&q=odd", "modules", "teams", "repo&repo=acme/odd", "overview")
    for view in views:
        page.goto(f"{page.url.partition('#')[0]}#view={view}")
        expect(page.locator(f"#tabs [aria-current][id^=tab-{view[:4]}]")).to_be_attached()
        expect(page.locator("#view")).to_contain_text(HOSTILE)
        assert page.locator("img").count() == 0
        assert page.locator("html").evaluate("page => page.scrollWidth") == 380, view
    expect(page.locator("#view")).to_contain_text("a\\u001b[31m\\u202eb")


def test_gaps_are_shown_and_never_counted_as_zero(visit):
    page = visit("gaps")
    expect(page.locator("#freshness")).to_contain_text("Coverage 1 of 2 repos")
    page.get_by_text("The last run failed to scan 1 repo").click()
    expect(page.get_by_text("why down")).to_be_visible()
    page.get_by_text("Skipped 1 invalid facts file").click()
    expect(page.get_by_text("acme__torn.json").first).to_be_visible()
    expect(region(page, "States")).to_contain_text("? shared? unlocked")
    expect(region(page, "Fix first, by team")).to_contain_text("Nothing to fix.")
    page.get_by_text("The facts of 1 repo lack details").click()
    page.get_by_role("link", name="acme/bare").click()
    expect(page.get_by_role("heading", name="acme/bare no details")).to_be_visible()


def test_a_rule_with_nothing_to_go_on_has_no_rate(visit):
    rows = visit("gaps", "view=rules").get_by_role("row")
    expect(rows.filter(has_text="module-unpinned")).to_contain_text("0%")
    for rule in ("state-unlocked", "module-outdated", "resource-unknown"):
        expect(rows.filter(has_text=rule)).not_to_contain_text("0%")


def test_a_rule_that_is_off_is_not_counted_as_zero(visit):
    expect(region(visit("off"), "States")).to_contain_text("? shared1 unlocked")


@pytest.mark.parametrize(
    ("state", "text"),
    [
        ("view=constructor&sort=%", "Fix first"),
        ("view=repo&repo=acme/gone", "not in this report"),
        ("view=module&address=x", "No repo in this report calls"),
        ("view=findings&owner=gone", "No findings match"),
        ("view=rules&page=99&sort=x", "state-shared"),
    ],
)
def test_a_link_from_another_report(visit, state, text):
    expect(visit("org", state).locator("#view")).to_contain_text(text)


def test_house_rules_and_accepted_findings(visit):
    page = visit("house", "view=rules")
    counts = {
        name: page.locator("tr", has_text=name).locator('td[data-title="Findings"]')
        for name in ("no-live", "tagged", "call-invalid")
    }
    expect(counts["no-live"]).to_have_text("1")
    expect(counts["tagged"]).to_have_text("not checked")
    expect(counts["call-invalid"]).to_have_text("not checked")
    notices = page.locator("#notices")
    expect(notices).to_contain_text("Scan with --values.")
    expect(notices).to_contain_text("state-unlocked 1 finding <b>Solo</b>")
    page = visit("house", "view=findings&rule=tagged")
    expect(page.locator("#view")).to_contain_text("Not checked: tagged.")
