"""Run the benchmarks: `python -m bench [NAME...]`."""

import argparse
import tempfile
from pathlib import Path

from bench.aggregate import aggregate
from bench.bundle import bundle
from bench.org import org

BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (aggregate, bundle, org)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHMARKS[name](Path(scratch))


main()
