"""Searching, filtering, the keyboard, the history and a narrow screen."""

import pytest
from playwright.sync_api import expect

from tests.output.dashboard.orgs import HOSTILE, VPC
from tests.output.dashboard.page import column, go, link, region, rows

# Give each run of letters that the page splits over two lines.
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector("#view"), NodeFilter.SHOW_TEXT);
  const [broken, range] = [[], document.createRange()];
  while (walker.nextNode()) {
    for (const { 0: word, index } of walker.currentNode.data.matchAll(/[a-z]+/gi)) {
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  }
  return broken;
}"""


def test_search_finds_text_as_it_is_shown(visit):
    page = visit("org")
    search = page.get_by_role("searchbox")
    search.press_sequentially("PAYMENTS unlock")
    expect(column(page, "Rule")).to_have_text(["state-unlocked"])
    search.fill("main.tf:3")
    expect(column(page, "Rule")).to_have_text(["parse-error"])
    search.fill("@acme/money")
    expect(column(page, "Owners")).to_have_text(["acme/money"] * 3)


def test_search_offers_modules_repos_and_teams(visit):
    page = visit("org")
    for query, name in {"vpc": VPC, "network": "acme/network", "@acme/mon": "acme/money"}.items():
        page.get_by_role("searchbox").fill(query)
        link(region(page, "Also found"), name).click()
        expect(page.get_by_role("heading", name=name).first).to_be_visible()
        go(page, "view=overview")
        expect(region(page, "States")).to_be_visible()


def test_filters_combine_and_live_in_the_url(visit):
    page = visit("org", "view=findings")
    steps = [
        ("Team", "acme/platform", ["parse-error", "module-unpinned", "state-shared"]),
        ("Severity", "warning", ["module-unpinned", "state-shared"]),
        ("Rule", "state-shared", ["state-shared"]),
        ("Repo", "acme/network", []),
    ]
    for label, value, rules in steps:
        page.get_by_label(label, exact=True).select_option(value)
        expect(column(page, "Rule")).to_have_text(rules)
    page.go_back()
    expect(page.get_by_label("Repo", exact=True)).to_have_value("")
    page.reload()
    expect(column(page, "Rule")).to_have_text(["state-shared"])
    link(page, "Clear filters").click()
    page.get_by_label("Status").select_option("fixed")
    expect(column(page, "Where")).to_contain_text(["acme/network"])


def test_a_cause_opens_its_places(visit):
    page = visit("org", "view=findings&rule=module-unpinned")
    link(page, "2 places in 2 repos").click()
    expect(column(page, "Where")).to_contain_text(["acme/infra", "acme/payments"])
    link(page, "acme/payments").click()
    expect(region(page, "Backends")).to_contain_text("Locking: 1 on · 1 off")
    expect(region(page, "Findings")).to_contain_text("3 findings")


@pytest.mark.parametrize(("label", "value"), [("Severity", "warning"), ("Team", "acme/platform")])
def test_arrow_keys_in_a_menu_add_no_history(visit, label, value):
    page = visit("org", "view=repos")
    page.locator("#tab-findings").click()
    expect(region(page, "Findings")).to_be_visible()
    menu = page.get_by_label(label, exact=True)
    menu.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(menu).to_have_value(value)
    expect(menu).to_be_focused()
    assert page.url.endswith(value.replace("/", "%2F"))
    page.go_back()
    assert page.url.endswith("#view=repos")


def test_back_restores_the_scroll_and_the_focus(visit):
    page = visit("many", "view=repos&sort=repo", height=500)
    link(page, "acme/r40").focus()
    top = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="acme/r40")).to_be_in_viewport()
    page.go_back()
    expect(link(page, "acme/r40")).to_be_focused()
    assert page.evaluate("scrollY") == top > 500


def test_sort_and_page_by_keyboard(visit):
    page = visit("many", "view=repos&owner=acme/platform")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for _ in ("rule", "severity", "with", "copy", "download", "sort by repo"):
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
    for view in (*views, "score", "calls", "directories"):
        rows(go(page, f"view={view}"))
        expect(page.locator("#view")).to_contain_text(HOSTILE)
        assert page.locator("img, main [title]").count() == 0, "Nothing is left to hovering."
        assert page.locator("html").evaluate("page => page.scrollWidth") == 380, view
    expect(page.locator("#view")).to_contain_text("a\\u001b[31m\\u202eb")
    page.get_by_text("1 more").press("Enter")
    expect(link(page, "fourth")).to_be_visible()


@pytest.mark.parametrize("width", [340, 1050])
def test_names_do_not_break_inside_a_word(visit, width):
    page = visit("shop", width=width)
    for view in ("overview", "findings", "modules", "calls", "teams"):
        rows(go(page, f"view={view}"))
        assert page.evaluate(BROKEN_WORDS) == [], view


def test_a_link_from_another_report(visit):
    page = visit("org")
    states = {
        "view=repo&repo=acme/gone": "not in this report",
        "view=constructor&sort=%": "Fix first",
        "view=repo&repo=acme/infra&owner=acme/money": "acme/money owns nothing in acme/infra",
        "view=module&address=x": "No repo in this report calls",
        "view=overview&owner=gone": "The team gone is not in this report",
        "view=callers&address=x": "No repo calls that module",
        "view=findings&rule=__proto__": "The rule __proto__ is not in this report",
        "view=findings&status=constructor&severity=__proto__": "No findings match",
        "view=score&check=constructor": "No failures match",
        "view=rules&page=99&sort=x": "state-shared",
    }
    for state, text in states.items():
        expect(go(page, state).locator("#view")).to_contain_text(text)
