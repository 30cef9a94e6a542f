"""Every number opens the things that it counts, for the org and for a team."""

import pytest
from playwright.sync_api import expect

from tests.output.dashboard.orgs import ARGUMENT, KEY, VPC
from tests.output.dashboard.page import column, go, link, region, rows

# Follow each link that holds a count, and count what it opens. The rest count something else.
FOLLOW_COUNTS = """async (views) => {
  const show = (hash) => {
    history.replaceState(null, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const numberIn = (text) => Number(text.match(/[\\d,]+/)?.[0].replaceAll(",", "") ?? 0);
  const counts = new Map();
  for (const view of views) {
    show(`#${view}`);
    for (const anchor of document.querySelectorAll("main a[href^='#']:not(.what a)")) {
      const [text, { hash }] = [anchor.textContent.replace(/^All |.*×/, ""), anchor];
      const title = anchor.closest("td")?.dataset.title;
      const isOther = /cause|shared|of 100/.test(text) || /sort=version/.test(hash);
      if (/^[\\d,]+( |$)/.test(text) && !isOther) {
        const addsUp = title === "Instances" || text.endsWith("instances");
        counts.set(`${numberIn(text)} -> ${hash}`, [hash, numberIn(text), addsUp]);
      }
    }
  }
  const wrong = [...counts].filter(([, [hash, count, addsUp]]) => {
    show(hash);
    const cells = document.querySelectorAll(addsUp ? "td[data-title=Instances]" : "#announcer");
    return count !== [...cells].reduce((sum, cell) => sum + numberIn(cell.textContent), 0);
  });
  return [counts.size, wrong.map(([name]) => name)];
}"""
VIEWS = [
    *("overview", "findings", "score", "repos", "modules", "teams", "rules", "repo&repo=acme/shop"),
    *("types", "team-instances", "module-instances", "environments", "runs"),
    *(f"module&address={VPC}", f"callers&address={VPC}", "rules&repo=acme/shop"),
]


@pytest.mark.parametrize("scope", ["", "&owner=acme/web&hide=unreached"])
def test_every_count_opens_as_many_things(visit, scope):
    followed, wrong = visit("shop").evaluate(FOLLOW_COUNTS, [f"view={v}{scope}" for v in VIEWS])
    assert followed > 50
    assert wrong == []


def test_calls_lead_to_their_lines_on_the_forge(visit, reports):
    page = visit("shop", "view=modules&repo=acme/shop")
    link(column(page, "Calls"), "3").click()
    places = page.locator("a.forge")
    expect(places).to_have_text(["data/a (b)#.tf:4", "modules/store/main.tf:2", "web/main.tf:16"])
    url = f"{reports.shop_url('blob')}/data/a%20%28b%29%23.tf#L4"
    expect(places.first).to_have_attribute("href", url)
    directory = link(go(page, "view=directories"), "modules/store")
    expect(directory).to_have_attribute("href", f"{reports.shop_url('tree')}/modules/store")


def test_a_module_lists_the_repos_that_call_it(visit):
    page = visit("shop", "view=modules")
    link(column(page, "Repos"), "4").click()
    assert rows(page)[0] == [
        *("acme/shop", "unpinned, v2.0.0, v3.0.0"),
        *("acme/data, acme/web, acme/platform", "3"),
    ]


def test_a_search_finds_a_place_that_has_no_finding(visit):
    page = visit("shop")
    page.get_by_role("searchbox").fill("web/main.tf:12")
    link(region(page, "Also found"), "See 1 call").click()
    expect(column(page, "Call")).to_have_text(["module.store"])


@pytest.mark.parametrize(("key", "noun"), [("owner", "team"), ("repo", "repo"), ("rule", "rule")])
def test_a_name_that_the_report_lacks_is_not_clean(visit, key, noun):
    page = visit("shop", f"view=findings&{key}=typo")
    expect(page.locator("#view")).to_contain_text(f"The {noun} typo is not in this report.")
    link(page, f"See all {noun}s").click()
    expect(column(page, "Rule").first).to_be_visible()


def test_the_top_directory_is_named(visit):
    page = visit("many", "view=directories&repo=acme/r1&q=top directory")
    expect(column(page, "Where")).to_have_text(["acme/r1(top directory)"])


def test_no_link_without_an_origin_or_for_a_line_that_is_gone(visit):
    page = visit("org", "view=calls")
    expect(page.locator("tbody tr:has(a.forge)")).to_contain_text(["acme/network"])
    go(page, "view=findings&status=fixed")
    expect(column(page, "Where")).to_contain_text(["acme/network"])
    expect(page.locator("a.forge")).to_have_count(0)


def test_roots_with_unknown_locking_can_be_listed(visit):
    page = visit("shop")
    link(region(page, "States"), "1 unknown").click()
    assert rows(page) == [
        ["acme/shop web/main.tf:2", "root", "s3", "unknown", "prod, staging", "acme/web"]
    ]


def test_a_state_of_unknown_location_does_not_pass_for_unshared(visit):
    page = visit("shop")
    expect(region(page, "States")).to_contain_text("Sharing is unknown for 2 states")
    link(region(page, "States"), "2 states").click()
    expect(column(page, "Where")).to_contain_text(["data/a (b)#.tf:2", "web/main.tf:2"])


def test_versions_stand_beside_the_latest(visit):
    page = visit("known", "view=modules")
    expect(column(page, "Latest")).to_have_text(["v3.0.0 last lookup failed", "2.0.0"])
    expect(column(page, "Behind")).to_have_text(["major 2", "major 1"])
    expect(visit("org", "view=modules").locator("#view")).to_contain_text("tffacts releases")


def test_a_provider_leads_to_its_directories(visit):
    page = visit("shop", "view=modules")
    page.get_by_role("row", name="hashicorp/aws 5.0.0").get_by_role("link").click()
    expect(column(page, "Where")).to_have_text(["acme/shopweb/main.tf:4"])


def test_inventory(visit):
    page = visit("shop", "view=types")
    assert rows(page) == [["aws_s3_bucket", "6"], ["aws_sqs_queue", "4"]]
    expect(page.locator("#view")).to_contain_text("No instances are stored for 3 repos.")
    link(page, "4").click()
    assert [row[2:] for row in rows(page)] == [
        ["main.tf:8 Its module calls", "prod", "acme/web", "3"],
        ["main.tf:8 Its module calls", "staging", "acme/web", "1"],
    ]
    lists = {
        "By team": [["acme/web", "3", "10", "6"], ["acme/data", "1", "2", "2"]],
        "By module": [["acme/shop//modules/store", "2", "at least 6"], [VPC, "6", "undecided"]],
        "By environment": [
            ["prod", "1", "5", "2"],
            ["staging", "1", "3", "2"],
            ["(unnamed)", "1", "2", "2"],
        ],
    }
    for name, expected in lists.items():
        link(page, name).click()
        assert rows(page) == expected


def test_no_value_goes_into_the_page(reports):
    text = reports.path("shop").read_text(encoding="utf-8")
    assert "module.store.module.vpc" in text
    assert ARGUMENT not in text and KEY not in text


def test_a_team_holds_on_every_view(visit):
    page = visit("shop")
    page.get_by_label("Team", exact=True).select_option("acme/data")
    expect(region(page, "Terraform")).to_contain_text("1 repo1 root1 module · 2 instances")
    for tab in page.locator("#tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        expect(page.get_by_role("heading", level=1)).to_contain_text("acme/data")
        assert "acme/data" in page.title()
        expect(page.locator("#view")).not_to_contain_text("web/main.tf")
    page.locator("#tab-repos").click()
    [own] = rows(page)
    page.get_by_label("Team", exact=True).select_option("")
    [whole] = [row for row in rows(page) if row[0] == "acme/shop"]
    # The score, errors, warnings, notes, roots, modules and resources.
    assert own[2:9] == ["55.0", "0", "1", "1", "1", "1", "0"]
    assert whole[2:9] == ["37.5", "1", "2", "2", "2", "4", "2"]
