"""The demo runs, and shows the faults that its repos were written to have."""

import re
import subprocess
import sys
from pathlib import Path

from tests.harness import PROJECT


def test_demo():
    command = [sys.executable, PROJECT / "docs/demo/run.py"]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert len(list(Path("build/demo/facts").glob("acme__*.json"))) == 5
    assert Path("build/demo/metrics/metrics.json").is_file()
    for fault in ("1 file with errors", "1 root with no state locking", "2 module calls with no"):
        assert fault in shown
    assert "live/staging/alerts.tf:3" in shown
    assert re.search(r"live/staging +s3 +off +any +acme/developers", shown)
