"""The first screen, the order of the work, and the score."""

import pytest
from playwright.sync_api import expect

from tests.output.dashboard.page import column, link, region, rows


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
        "Most used modules": "unpinned ×2v2.0.0 ×1",
        "Fix first, by team": "acme/money",
    }
    for name, text in shown.items():
        expect(region(page, name)).to_contain_text(text)
        expect(region(page, name)).to_be_in_viewport(ratio=1)
    rate = region(page, "Rates by rule").get_by_role("row", name="module-unpinned")
    expect(rate).to_contain_text("67% 2 of 350% 2 of 4")


def test_no_space_is_kept_for_a_baseline(visit):
    view = visit("known").locator("#view")
    expect(view).to_contain_text("Fix first")
    for words in ("baseline", "New and fixed", "Trend"):
        expect(view).not_to_contain_text(words)


@pytest.mark.parametrize("report", ["org", "house"])
def test_a_phones_first_screen_has_a_problem_and_its_owner(visit, report):
    work = region(visit(report, width=375, height=600), "Fix first, by team")
    for name in ("acme/platform", "Unclosed block"):
        expect(work.get_by_role("link", name=name).first).to_be_in_viewport(ratio=1)


def test_shared_work_is_shown_once(visit):
    work = region(visit("shop"), "Fix first, by team")
    expect(work.locator("li.team", has_text="a (b)#.tf").locator("h3")).to_have_text(
        ["acme/data, acme/web"]
    )


def test_what_no_root_reaches_comes_last_and_can_be_hidden(visit):
    page = visit("shop", "view=findings&repo=acme/shop")
    first, *_, last = rows(page)
    assert (first[0], last[:2]) == ("warning", ["error", "module-missing"])
    assert last[2].startswith("unreached") and last[2].endswith("No root reaches this code.")
    page.get_by_label("Hide 1 unreached").check()
    expect(column(page, "Rule").last).not_to_have_text("module-missing")
    link(page, "Overview").click()
    expect(region(page, "Findings")).to_contain_text("1 error")
    page.get_by_label("Hide 1 unreached").uncheck()
    expect(region(page, "Findings")).to_contain_text("2 errors")


def test_a_score_explains_itself(visit):
    page = visit("shop", "view=repo&repo=acme/shop")
    check = region(page, "Hygiene score").get_by_role("row", name="typed_vars")
    for words in ("Variables have types", "accepts any value", "Add a type", "0 of 1"):
        expect(check).to_contain_text(words)
    link(check, "1").click()
    assert rows(page)[1:] == [
        ["Variables have types", "var.queues", "acme/shop web/main.tf:7", "acme/web"]
    ]


@pytest.mark.parametrize("scope", ["", "&owner=acme/web", "&owner=acme/web&repo=acme/shop"])
def test_the_points_lost_add_up_to_the_score(visit, scope):
    card = region(visit("shop", f"view=score{scope}"), "Hygiene score")
    lost = sum(map(float, column(card, "Points lost").all_inner_texts()))
    assert float(card.locator(".score").inner_text()) == pytest.approx(100 - lost, abs=0.3)
