"""Scan the invented org in `acme/`, aggregate it and explain one repo, under `build/demo`."""

import contextlib
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ORG = Path(__file__).resolve().parent / "acme"
OUT = Path("build", "demo")


def tffacts(*args: str) -> None:
    print(f"\n$ tffacts {shlex.join(args)}", flush=True)
    done = subprocess.run([sys.executable, "-m", "scanner", *args], check=False)
    if done.returncode:
        sys.exit(done.returncode)


def main() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    # Outside any checkout, the facts owe nothing to the git state of the one that holds the demo.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ORG, Path(scratch, "acme"))
        with contextlib.chdir(scratch):
            for name in sorted(repo.name for repo in ORG.iterdir() if repo.is_dir()):
                tffacts("scan", f"acme/{name}", "--repo", f"acme/{name}")
        shutil.copytree(Path(scratch, "facts"), OUT / "facts")
    with contextlib.chdir(OUT):
        tffacts("aggregate")
        tffacts("explain", "acme/infra")
    print(f"\nThe facts are in {OUT / 'facts'}, and the metrics in {OUT / 'metrics'}.")


if __name__ == "__main__":
    main()
