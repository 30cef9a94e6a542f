"""The demo runs, and shows the faults that its repos were written to have."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.harness import PROJECT


def test_demo():
    command = [sys.executable, PROJECT / "docs/demo/run.py"]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert len(list(Path("build/demo/facts").glob("acme__*.json"))) == 6
    history = json.loads(Path("build/demo/history.json").read_bytes())
    scores = [change[1] for change in history["org"]]
    assert len(history["days"]) == len(scores) == 6 and scores[0] < scores[-1]
    assert Path("build/demo/metrics/metrics.json").is_file()
    for rule in ("parse-error", "state-shared", "state-unlocked", "module-unpinned"):
        assert rule in shown
    assert re.search(r"acme/payments +production +aws_db_instance.ledger", shown)
    assert "db-unprotected" in shown.partition("$ tffacts explain")[2]
    assert "3 Terragrunt units" in shown
    assert "v1.4.0 in 1 call; latest v1.5.0, 1 minor release behind" in shown
    assert "live/staging/alerts.tf:3" in shown
    assert re.search(r"live/staging +s3 +off +any +acme/developers", shown)
    _, encrypted, renamed, written = shown.split("$ tffacts diff --base main")
    assert "This change would replace 1 resource in deploy (production)." in encrypted
    assert "error replace: aws_db_instance.ledger" in encrypted
    assert "storage_encrypted: false -> true" in encrypted
    assert 'module.logs["audit"]' in shown and "needs var.replicas, which has no value" in shown
    assert "error destroy: aws_db_instance.ledger" in renamed
    assert "from = aws_db_instance.ledger\n      to   = aws_db_instance.main\n" in renamed
    assert "Wrote 1 moved block to deploy/main.tf" in written
    assert "No destroy or replacement was found." in written

    headline = "5 calls in 3 repos, with a verdict for each environment: 5 destroys, 1 unknown."
    assert headline in " ".join(shown.split()) and "from = aws_sqs_queue.this" in shown

    page = Path(shown.rpartition("Open the dashboard: ")[2].strip()).read_text(encoding="utf-8")
    baseline = json.loads(re.search(r'"application/json">([^<]*)', page)[1])["baseline"]
    assert len(baseline["new"]) == 3
    assert {"module-unpinned", "state-unlocked"} <= set(baseline["fixed"]["rule"]["values"])
