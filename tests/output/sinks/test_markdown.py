"""The `markdown` sink, read back as GitHub would render it."""

from pathlib import Path

from markdown_it import MarkdownIt

from tests.builders import call, module, repo, write_facts
from tests.harness import tffacts


def report(*options):
    tffacts("aggregate", "--sink", "markdown", *options)
    return Path("metrics/report.md").read_text(encoding="utf-8")


def calling(name, *calls, **fields):
    return repo(name, module(".", module_calls=list(calls)), **fields)


def test_report():
    loose, pinned = call("example.com/vpc"), call("example.com/vpc", version="v1", pinned="exact")
    write_facts(calling("acme/a", pinned), calling("acme/b", loose), directory="old")
    write_facts(calling("acme/a", loose), calling("acme/b", loose))
    write_facts(calling("acme/c", pinned, details=None))
    Path("facts/acme__torn.json").write_text("{")
    text = report("--baseline", "old", "--skip-invalid")
    for line in (
        "# Terraform in acme",
        "1 new finding and 0 fixed, in the 2 repos in both scans. Score: 70.0 to 55.0 (-15.0).",
        "| `module-unpinned` | 2 | 2 of 3 (66.7%) |  |",
        "| `example.com/vpc` | 3 | 3 | unpinned (2), `v1` (1) |",
        "| `acme/c` | States, lock files and line numbers |",
        "acme__torn.json",
    ):
        assert line in text


def test_hostile_names_stay_text():
    name = "<b>x</b>|[a](b)\n# c"
    write_facts(calling("acme/a", call(name), owners=[name]))
    html = MarkdownIt().enable("table").render(report())
    assert "<td>&lt;b&gt;x&lt;/b&gt;|[a](b)\\n# c</td>" in html
    assert "<b>" not in html
    assert "<a " not in html


def test_fits_a_step_summary():
    write_facts(calling("acme/a", *(call(f"{n}" * 200_000, name=f"m{n}") for n in range(10))))
    text = report()
    assert len(text.encode()) <= 1024 * 1024
    assert "Cut here" in text
