"""Fuzz the targets in turn, then pump each one's corpus. Exits 1 if anything is found."""

import argparse
import subprocess
import sys
from pathlib import Path

from fuzz.growth import check_growth
from fuzz.seeds import seeds
from fuzz.targets import TARGETS


def main() -> int:
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("--target", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--minutes", type=float, default=10, help="for each target (default: 10)")
    parser.add_argument("--out", type=Path, default="build/fuzz", help="for corpora and finds")
    options = parser.parse_args()
    failed = [
        target
        for target in options.target or TARGETS
        if not _survives(target, options.out / target, options.minutes * 60)
    ]
    print(f"Finds in {options.out}: {', '.join(failed)}" if failed else "Nothing found.")
    return 1 if failed else 0


def _survives(target: str, directory: Path, seconds: float) -> bool:
    corpus = directory / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_total_time={max(1, round(seconds))}", "-max_len=8192", "-timeout=60"]
    engine = [sys.executable, "-m", "fuzz.engine", target, f"-artifact_prefix={directory}/"]
    if subprocess.run([*engine, *limits, corpus]).returncode:
        return False
    trials, finds = check_growth(target, directory, seconds / 4)
    print(f"{target}: {finds} of {trials} pumped inputs took more than linear time.")
    return not finds


if __name__ == "__main__":
    sys.exit(main())
