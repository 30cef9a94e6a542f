"""The dashboard in Chromium, on ten times the repos."""

import os
import shutil
import statistics
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from bench.invent import write_facts
from bench.measure import TFFACTS, run

_ROUNDS = 3
# Each is done once, in this order, on a page that was just opened.
_STEPS = {
    "Show the findings": "view=findings",
    "Filter by rule": "view=findings&rule=module-unpinned",
    "Search, first key": "view=findings&q=m",
    "Search, a later key": "view=findings&q=main.tf:9",
    "Choose a team": "view=findings&owner=acme/team-7",
    "Show every call": "view=calls",
    "Filter the calls": "view=calls&pinned=none",
}
_UNTIL_PAINTED = """async (hash) => {
  const started = hash ? performance.now() : 0;
  if (hash) {
    location.hash = hash;
    await new Promise((done) => addEventListener("hashchange", done, { once: true }));
  }
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - started) / 1000;
}"""


def dashboard(scratch: Path) -> None:
    print("The dashboard, on repos of three modules: time until the page is painted")
    chromium = shutil.which("chromium")
    if chromium is None:
        raise SystemExit("This benchmark needs chromium.")
    pages = [_report(scratch / str(repos), repos) for repos in (1_000, 10_000)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=os.geteuid() != 0,
            args=["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        rounds = [[_times(browser, page) for page in pages] for _ in range(_ROUNDS)]
    print(f"  {'Repos':24}{'1,000':>10}{'10,000':>10}")
    _row("Size", "MB", *(page.stat().st_size / 1e6 for page in pages))
    for step in rounds[0][0]:
        medians = (statistics.median(each[size][step] for each in rounds) for size in (0, 1))
        _row(step, "s", *medians)


def _report(directory: Path, repos: int) -> Path:
    run(*TFFACTS, "aggregate", write_facts(directory, repos), "--out", directory, "--sink", "html")
    return directory / "report.html"


def _times(browser: Browser, report: Path) -> dict[str, float]:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(report.as_uri())
    steps = {"Open": "", **_STEPS}
    times = {step: page.evaluate(_UNTIL_PAINTED, state) for step, state in steps.items()}
    if errors := page.page_errors():
        raise SystemExit(f"The page failed: {errors[0]}")
    page.close()
    return times


def _row(label: str, unit: str, small: float, large: float) -> None:
    print(f"  {label:24}{small:7.2f} {unit:2}{large:7.2f} {unit:2}{large / small:7.1f}x")
