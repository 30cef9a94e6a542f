"""Remake `docs/dashboard.png` from the demo. Needs the `test` extra, and Chromium on the PATH."""

import os
import shutil
import sys
from pathlib import Path

import run
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parent.parent / "dashboard.png"


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install Chromium: it is not on the PATH.")
    run.main()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not is_root)
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme="light")
        page.goto(run.DASHBOARD.resolve().as_uri())
        page.screenshot(path=PICTURE)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
