"""The manual stays in step with the code, and its links lead somewhere."""

import re
import subprocess

from docs.generate import PAGES
from tests.harness import PROJECT, program


def test_generated_pages_are_current():
    for name, page in PAGES.items():
        assert (PROJECT / "docs" / name).read_text(encoding="utf-8") == page(), "run `make docs`"


def test_links_lead_to_files_and_headings():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name} links to {path}#{anchor}"


def test_the_source_files_that_pages_name_exist():
    for page in PROJECT.glob("docs/*.md"):
        named = re.findall(r"`(scanner/[\w./]*)`", page.read_text("utf-8"))
        assert [path for path in named if not (PROJECT / path).exists()] == [], page.name


def test_the_readme_lists_every_page():
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    assert [
        page.name for page in PROJECT.glob("docs/*.md") if f"docs/{page.name}" not in readme
    ] == []


def test_actionlint_accepts_the_example_workflows():
    workflows = list(PROJECT.glob("docs/workflows/*.yml"))
    done = subprocess.run([program("actionlint"), *workflows], capture_output=True, text=True)
    assert workflows and done.returncode == 0, done.stdout


def test_the_check_of_oldest_libraries_names_tests_that_exist():
    paths = re.findall(r"(?m)^ +(tests/\S+)", (PROJECT / ".ci/check-floors").read_text("utf-8"))
    assert paths and [path for path in paths if not (PROJECT / path).exists()] == []
