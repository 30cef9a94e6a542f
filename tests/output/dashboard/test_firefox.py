"""One visit in Firefox, for what differs between browsers: the history, saving and layout."""

import csv

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.harness import program
from tests.output.dashboard.test_counts import FOLLOW_COUNTS
from tests.output.dashboard.test_navigation import BROKEN_WORDS


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "dom.ipc.processPrelaunch.enabled": False,
        "dom.navigation.navigationRateLimit.count": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


def test_a_visit(firefox, reports, tmp_path):
    def until(check):
        return WebDriverWait(firefox, 20, poll_frequency=0.05).until(lambda _: check())

    def find(selector):
        return until(lambda: firefox.find_element("css selector", selector))

    def shows(words):
        until(lambda: words in find("#view").text)

    firefox.set_window_size(500, 700)
    firefox.get(reports.path("shop").as_uri())
    run = firefox.execute_script
    assert run("return document.documentElement.scrollWidth <= innerWidth")
    assert run(f"return ({BROKEN_WORDS})()") == []

    find(".module a[href*='version=unpinned']").send_keys(Keys.ENTER)
    shows("data/a (b)#.tf:4")
    firefox.back()
    until(lambda: firefox.switch_to.active_element.text == "unpinned ×3")
    assert run("return scrollY") > 300

    find("#tab-findings").click()
    shows("causes")
    steps = run("return history.length")
    find("#filter-owner").send_keys(Keys.ARROW_DOWN)
    until(lambda: "acme/data" in firefox.title)
    assert run("return history.length") == steps

    find(".export button").click()
    until(lambda: find(".export button").text == "Copied 2 rows")
    find(".export button:last-child").click()
    saved = tmp_path / "findings.csv"
    until(lambda: saved.exists() and saved.stat().st_size)
    row, _ = csv.DictReader(saved.read_text(encoding="utf-8").splitlines())
    assert (row["Rule"], row["Where"]) == ("module-unpinned", "data/a (b)#.tf:4")

    find("#search").send_keys("#.tf:4 @acme/web")
    shows("1 finding")
    views = ["view=overview", "view=types&owner=acme/web"]
    followed, wrong = run(f"return ({FOLLOW_COUNTS})(arguments[0])", views)
    assert followed > 20 and wrong == []
