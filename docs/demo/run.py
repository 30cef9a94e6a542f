"""Scan the invented org in `acme/`, report on it and review some changes, under `build/demo`."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import made_up_releases

ORG = Path(__file__).resolve().parent / "acme"
OUT = Path("build", "demo")
DASHBOARD = OUT / "metrics" / "report.html"

Edits = list[tuple[str, str, str]]

# How the org differed at the baseline: a file, its text now, and its text then.
EARLIER = [
    ("payments/deploy/versions.tf", "infra/prod.tfstate", "payments.tfstate"),
    ("infra/live/staging/alerts.tf", '"staging-alerts', '"staging-alerts"'),
    ("network/prod/main.tf", '  version = "5.16.0"\n', ""),
    ("analytics/versions.tf", '    dynamodb_table = "terraform-locks"\n', ""),
]
UNPROTECTED = """select owners, repo, environment, address from instances
  where type = 'aws_db_instance' and (args->>'deletion_protection') is distinct from 'true'
  order by all"""
ENCRYPT = [("payments/deploy/production.tfvars", "= false", "= true")]
RENAME_QUEUE = [("queue/main.tf", '"this"', '"main"'), ("queue/main.tf", ".this.", ".main.")]
RENAME = [("payments/deploy/main.tf", '"aws_db_instance" "ledger"', '"aws_db_instance" "main"')]


def tffacts(*args: str, shown: bool = True) -> None:
    if shown:
        words = (f'"{word}"' if " " in word else word for word in args)
        print("\n$ tffacts", *words, flush=True)
    command = [sys.executable, "-m", "scanner", *args]
    done = subprocess.run(command, check=False, capture_output=not shown, text=True)
    if done.returncode:
        sys.exit(done.stderr or done.returncode)


def git(*args: str) -> None:
    """The user's own settings, such as hooks and signing, stay out of it."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
    subprocess.run(["git", *identity, *args], check=True, env=env)


def edit(org: Path, edits: Edits) -> None:
    for name, old, new in edits:
        text = (org / name).read_text(encoding="utf-8")
        (org / name).write_text(text.replace(old, new), encoding="utf-8")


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


def scan(out: str, edits: Edits) -> None:
    # Outside any checkout, the facts owe nothing to the git state of the one that holds the demo.
    with tempfile.TemporaryDirectory() as scratch:
        org = shutil.copytree(ORG, Path(scratch, "acme"))
        edit(org, edits)
        with contextlib.chdir(scratch):
            for name in sorted(repo.name for repo in ORG.iterdir() if repo.is_dir()):
                repo = f"acme/{name}"
                tffacts("scan", repo, "--repo", repo, "--values", shown=not edits)
        shutil.copytree(Path(scratch, "facts"), OUT / out)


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
    scan("earlier", EARLIER)
    scan("facts", [])
    made_up_releases.write(OUT / "facts")
    print("\nThe demo stays offline: its latest versions are made up.")
    with contextlib.chdir(OUT):
        shutil.copy(ORG.parent / "tffacts.toml", ".")
        tffacts("aggregate", "--baseline", "earlier")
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
