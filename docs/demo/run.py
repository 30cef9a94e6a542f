"""Scan the invented org in `acme/`, report on it and review a change, under `build/demo`."""

import contextlib
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import made_up_releases

ORG = Path(__file__).resolve().parent / "acme"
OUT = Path("build", "demo")
DASHBOARD = OUT / "metrics" / "report.html"

# How the org differed at the baseline: a file, its text now, and its text then.
EARLIER = [
    ("payments/deploy/versions.tf", "infra/prod.tfstate", "payments.tfstate"),
    ("infra/live/staging/alerts.tf", '"staging-alerts', '"staging-alerts"'),
    ("network/prod/main.tf", '  version = "5.16.0"\n', ""),
    ("analytics/versions.tf", '    dynamodb_table = "terraform-locks"\n', ""),
]
RENAME = [("payments/deploy/main.tf", '"aws_db_instance" "ledger"', '"aws_db_instance" "main"')]


def tffacts(*args: str, shown: bool = True) -> None:
    if shown:
        print(f"\n$ tffacts {shlex.join(args)}", flush=True)
    command = [sys.executable, "-m", "scanner", *args]
    done = subprocess.run(command, check=False, capture_output=not shown, text=True)
    if done.returncode:
        sys.exit(done.stderr or done.returncode)


def scan(out: str, edits: list[tuple[str, str, str]], repos: str = "*") -> None:
    # Outside any checkout, the facts owe nothing to the git state of the one that holds the demo.
    with tempfile.TemporaryDirectory() as scratch:
        org = shutil.copytree(ORG, Path(scratch, "acme"))
        for name, now, then in edits:
            text = (org / name).read_text(encoding="utf-8")
            (org / name).write_text(text.replace(now, then), encoding="utf-8")
        with contextlib.chdir(scratch):
            for name in sorted(repo.name for repo in ORG.glob(repos) if repo.is_dir()):
                tffacts("scan", f"acme/{name}", "--repo", f"acme/{name}", shown=not edits)
        shutil.copytree(Path(scratch, "facts"), OUT / out)


def main() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    scan("earlier", EARLIER)
    scan("facts", [])
    scan("renamed", RENAME, "payments")
    made_up_releases.write(OUT / "facts")
    print("\nThe demo stays offline: its latest versions are made up.")
    with contextlib.chdir(OUT):
        tffacts("aggregate", "--baseline", "earlier")
        tffacts("explain", "acme/infra")
        print("\nA pull request to acme/payments renames the block of its database.")
        tffacts("diff", "facts/acme__payments.json", "renamed/acme__payments.json")
    print(f"\nThe facts are in {OUT / 'facts'}, and the metrics in {OUT / 'metrics'}.")
    print(f"Open the dashboard: {DASHBOARD.resolve()}")


if __name__ == "__main__":
    main()
