"""Any list can be taken away, whole or as filtered, and its cells stay text."""

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.output.dashboard.orgs import CELLS, HOSTILE
from tests.output.dashboard.page import download, go, region, rows


def copy(page):
    page.get_by_role("button", name="Copy as Markdown").last.click()
    expect(page.get_by_role("status")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_filtered_or_whole_across_pages_and_in_the_order_shown(visit):
    page = visit("many", "view=repos&q=acme/r&sort=repo&order=descending")
    assert [row["Repo"] for row in download(page)] == [f"acme/r{n}" for n in range(119, -1, -1)]
    page.get_by_label("Rows to export").select_option(label="All 121")
    assert len(download(page)) == 121


def test_findings_go_one_to_a_row_with_their_links(visit, reports):
    page = visit("shop", "view=findings&rule=module-unpinned")
    assert len(rows(page)) == 1
    found = {row["Repo"]: row for row in download(page)}
    assert list(found) == ["acme/infra", "acme/shop", "acme/payments"]  # The last is in test/.
    url = f"{reports.shop_url('blob')}/data/a%20%28b%29%23.tf#L4"
    assert (found["acme/shop"]["Link"], found["acme/shop"]["Owners"]) == (
        url,
        "acme/data, acme/web",
    )
    assert f"| acme/shop | [data/a `(b)#.tf:4`]({url}) |" in copy(page)


def test_every_list_can_be_taken_away(visit):
    page = visit("shop")
    views = "score modules teams rules directories calls resources versions undecided"
    for view in (
        *views.split(),
        "types",
        "team-instances",
        "module-instances",
        "runs",
        "instances",
    ):
        go(page, f"view={view}")
        rows(page)
        shown = page.locator("table").last.locator("tbody tr").count()
        assert len(copy(page).splitlines()) - 2 == shown > 0, view


def test_cells_stay_text(visit):
    page = visit("many", "view=calls&repo=acme/odd")
    saved = download(page)
    assert [row["Module"] for row in saved] == [
        *(HOSTILE, HOSTILE),
        *(f"'{text}" for text in CELLS[:3]),
        *CELLS[3:],
    ]
    assert "a\\u001b[31m\\u202eb" in saved[0]["Owners"]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(copy(page))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text", "code_inline"}
    assert not any("@" in part.content for cell in cells for part in cell if part.type == "text")
    modules = ["".join(part.content for part in cell) for cell in cells[1::6]]
    assert modules == ["Module", HOSTILE, HOSTILE, *map(str.strip, CELLS)]


def test_without_a_clipboard_markdown_is_saved(visit):
    page = visit("org")
    page.evaluate("delete Navigator.prototype.clipboard")
    with page.expect_download() as saved:
        region(page, "Rates by rule").get_by_role("button", name="Copy as Markdown").click()
    assert saved.value.suggested_filename == "rules.md"
    assert "| module-unpinned | warning |" in saved.value.path().read_text(encoding="utf-8")
