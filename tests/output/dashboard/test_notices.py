"""What a report leaves out is shown, and never counted as zero."""

import re

from playwright.sync_api import expect

from tests.output.dashboard.page import SCANNED, column, go, link, region


def test_age_follows_the_viewers_clock(visit):
    expect(visit("org").locator("#freshness")).to_have_text(re.compile("^Scanned 1 hour ago"))
    page = visit("org", now=SCANNED.replace(day=12))
    expect(page.locator("#freshness")).to_have_text(
        "3 repos older than 2 days · Scanned 10 days ago"
    )
    page.get_by_label("Team", exact=True).select_option("acme/money")
    link(page, "1 repo older than 2 days").click()
    expect(column(page, "Repo")).to_have_text(["acme/payments stale"])


def test_coverage_and_skipped_files(visit):
    page = visit("gaps")
    expect(page.locator("#freshness")).to_contain_text("Coverage 1 of 2 repos")
    page.get_by_text("The last run failed to scan 1 repo").click()
    expect(page.get_by_text("why down")).to_be_visible()
    page.get_by_text("Skipped 1 invalid facts file").click()
    expect(page.get_by_text("acme__torn.json").first).to_be_visible()
    expect(region(page, "States")).to_contain_text("? shared? unlocked")
    expect(region(page, "Fix first, by team")).to_contain_text("findings may be missing")
    link(page.locator(".notice", has_text="lack details"), "1 repo").click()
    link(page, "acme/bare").click()
    expect(page.get_by_role("heading", name="acme/bare no details")).to_be_visible()


def test_a_rule_with_nothing_to_go_on_has_no_rate(visit):
    rows = visit("gaps", "view=rules").get_by_role("row")
    expect(rows.filter(has_text="module-unpinned")).to_contain_text("0%")
    for rule in ("state-unlocked", "module-outdated", "resource-unknown"):
        expect(rows.filter(has_text=rule)).not_to_contain_text("0%")
    expect(rows.filter(has_text="module-outdated")).to_contain_text("Run 'tffacts releases'.")


def test_a_rule_that_is_off_is_not_counted_as_zero(visit):
    expect(region(visit("off"), "States")).to_contain_text("? shared1 unlocked")


def test_a_rule_may_have_run_for_one_team_and_not_for_another(visit):
    page = visit("shop")
    count = column(page.locator("tr", has_text="call-invalid"), "Findings")
    for owner, text in {"": "0incomplete", "acme/web": "0", "acme/money": "not checked"}.items():
        go(page, f"view=rules&owner={owner}")
        expect(count).to_have_text(text)


def test_house_rules_and_accepted_findings(visit):
    page = visit("house", "view=rules")
    counts = {"no-live": "1", "tagged": "not checked", "call-invalid": "not checked"}
    for name, text in counts.items():
        expect(column(page.locator("tr", has_text=name), "Findings")).to_have_text(text)
    notices = page.locator("#notices")
    expect(notices).to_contain_text("Scan with --values.")
    notices.get_by_text("The config accepts 1 finding").click()
    link(notices, "1 finding").click()
    expect(region(page, "Accepted findings")).to_contain_text("Accepted: <b>Solo</b>")
    go(page, "view=findings&rule=tagged")
    expect(page.locator("#view")).to_contain_text("Not checked: tagged.")
