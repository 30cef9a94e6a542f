"""`expand` against Trivy's evaluator, which tfparse wraps. Neither fetches a remote module."""

import json
import subprocess
from pathlib import Path

from bench.invent import write_repos
from bench.measure import TFFACTS, in_turn, report
from bench.peers import peer


def expand(scratch: Path, checkouts: Path | None = None) -> None:
    if checkouts is None:
        write_repos(checkouts := scratch / "src", 2, 200, 10)
    command = [*TFFACTS, "expand", checkouts, "--format", "json"]
    listed = subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout
    roots = [checkouts / root["module"] for root in json.loads(listed)["roots"]]
    ours, trivy = in_turn([command, peer(scratch, "tfparse", roots)])
    print(f"expand of {len(roots):,} roots; CPU time against that of expand")
    report("expand", ours)
    report("Trivy's evaluator (tfparse)", trivy, ours)
