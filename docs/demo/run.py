"""Scan the invented org in `acme/`, report on it and review some changes, under `build/demo`."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import made_up_past
import made_up_releases
from checkouts import Edits, edit, git

ORG = Path(__file__).resolve().parent / "acme"
OUT = Path("build", "demo")
DASHBOARD = OUT / "metrics" / "report.html"

PAST = ("--history", "history.json", "--snapshots", "facts/meta", "--sink", "json")
UNPROTECTED = """select owners, repo, environment, address from instances
  where type = 'aws_db_instance' and (args->>'deletion_protection') is distinct from 'true'
  order by all"""
ENCRYPT = [("payments/deploy/production.tfvars", "= false", "= true")]
RENAME_QUEUE = [("queue/main.tf", '"this"', '"main"'), ("queue/main.tf", ".this.", ".main.")]
RENAME = [("payments/deploy/main.tf", '"aws_db_instance" "ledger"', '"aws_db_instance" "main"')]


def tffacts(*args: str, shown: bool = True, quiet: bool = False) -> None:
    if shown:
        words = (f'"{word}"' if " " in word else word for word in args)
        print("\n$ tffacts", *words, flush=True)
    command = [sys.executable, "-m", "scanner", *args]
    done = subprocess.run(command, check=False, capture_output=quiet or not shown, text=True)
    if done.returncode:
        sys.exit(done.stderr or done.returncode)


@contextlib.contextmanager
def pull_request(edits: Edits) -> Iterator[None]:
    """Work in a checkout of acme/payments that has these edits."""
    with tempfile.TemporaryDirectory() as scratch:
        checkout = shutil.copytree(ORG / "payments", Path(scratch, "payments"))
        with contextlib.chdir(checkout):
            git("init", "--quiet", "--initial-branch", "main")
            git("add", "--all")
            git("commit", "--quiet", "--message", "Start")
            edit(Path(scratch), edits)
            yield


def scan() -> None:
    """Scan the org as it is, and then as it was in each earlier month."""
    with tempfile.TemporaryDirectory() as scratch:
        with contextlib.chdir(scratch):
            dates = made_up_past.commit(shutil.copytree(ORG, Path("acme")))
            shutil.copy(ORG.parent / "tffacts.toml", ".")
            tffacts("scan", "acme", "--values")
            made_up_releases.write(Path("facts"))
            print("\nThe demo stays offline: its latest versions are made up.")
            print(f"So is its git history. These commands run for {len(dates)} past dates:")
            for date in dates:
                shown = date == dates[-1]
                tffacts("scan", "acme", "--values", "--at", date, "--out", "earlier", shown=shown)
                tffacts("aggregate", "earlier", *PAST, shown=shown, quiet=True)
        for name in ("facts", "earlier", "history.json", "tffacts.toml"):
            shutil.move(Path(scratch, name), OUT)


def expand() -> None:
    print("\nWhat would a plan of acme/infra's live/prod create?")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        git("init", "--quiet", shutil.copytree(ORG / "infra", "infra"))
        tffacts("expand", "infra/live/prod")


def impact() -> None:
    print("\nThe owner of the queue module renames its resource. Whom would that release hurt?")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for repo in ("infra", "live", "payments"):
            shutil.copytree(ORG / repo, repo)
        shutil.copytree(ORG / "terraform-modules", "released")
        edit(shutil.copytree(ORG / "terraform-modules", Path("next")), RENAME_QUEUE)
        source = "github.com/acme/terraform-modules"
        flags = ("--to", "next", "--replace", f"{source}=released")
        tffacts("impact", source, "infra", "live", "payments", *flags)


def main() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    scan()
    with contextlib.chdir(OUT):
        tffacts("aggregate", "--baseline", "earlier", "--history", "history.json")
        print("\nWhich databases have no deletion protection, and whose are they?")
        tffacts("query", UNPROTECTED)
        print("\ntffacts.toml makes that a house rule, db-unprotected.")
        tffacts("explain", "acme/infra")
    expand()
    print("\nA pull request to acme/payments sets encrypted = true in deploy/production.tfvars.")
    with pull_request(ENCRYPT):
        tffacts("diff", "--base", "main")
    print("\nAnother renames the block of the database.")
    with pull_request(RENAME):
        tffacts("diff", "--base", "main")
        tffacts("diff", "--base", "main", "--write")
    impact()
    print(f"\nThe facts are in {OUT / 'facts'}, and the metrics in {OUT / 'metrics'}.")
    print(f"Open the dashboard: {DASHBOARD.resolve()}")


if __name__ == "__main__":
    main()
