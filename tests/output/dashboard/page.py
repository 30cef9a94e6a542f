"""Find things on the page as its reader would."""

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
