"""Find things on the page as its reader would."""

import csv
from datetime import UTC, datetime

SCANNED = datetime(2026, 1, 2, 4, 4, 5, tzinfo=UTC)


def column(page, title):
    return page.locator(f'td[data-title="{title}"]')


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def rows(page):
    """Give the text of each cell of each row, once the page has drawn what its URL names."""
    return page.evaluate("""async () => {
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const text = (cell) => cell.innerText.trim().replace(/\\s+/g, " ");
        return [...document.querySelectorAll("tbody tr")].map((row) => [...row.cells].map(text));
    }""")


def go(page, state):
    page.evaluate("state => location.hash = state", state)
    return page


def download(within):
    """Take the last list in a page, or in a part of one, as CSV."""
    button = within.get_by_role("button", name="Download CSV").last
    with button.page.expect_download() as saved:
        button.click()
    with saved.value.path().open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
