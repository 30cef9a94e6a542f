"""One Chromium for these tests. Any console error or request fails the test that caused it."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.harness import program
from tests.output.dashboard.orgs import Reports
from tests.output.dashboard.page import SCANNED


@pytest.fixture(scope="session")
def reports(tmp_path_factory):
    return Reports(tmp_path_factory.mktemp("reports"))


@pytest.fixture(scope="package")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"),
            chromium_sandbox=not is_root,
            args=["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_page(permissions=["clipboard-read", "clipboard-write"])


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

    def open_report(name, state="", width=1440, height=900, now=SCANNED):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": height})
        tab.clock.set_fixed_time(now)
        tab.goto(f"{reports.path(name).as_uri()}#{state}")
        return tab

    yield open_report
    for event, watcher in watchers.items():
        tab.remove_listener(event, watcher)
    assert faults == []
