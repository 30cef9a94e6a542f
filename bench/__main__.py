"""Run the benchmarks: `python -m bench [NAME...] [--checkouts DIR]`."""

import argparse
import compileall
import functools
import tempfile
from pathlib import Path

import scanner
from bench.aggregate import aggregate
from bench.bundle import bundle
from bench.commands import commands
from bench.dashboard import dashboard
from bench.expand import expand
from bench.history import history
from bench.org import org
from bench.query import query
from bench.scan import growth, jobs, scan

ON_ANY_REPOS = (scan, jobs, commands, expand)
BENCHMARKS = {
    each.__name__: each
    for each in (*ON_ANY_REPOS, growth, aggregate, history, dashboard, query, bundle, org)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(BENCHMARKS)}")
    parser.add_argument("--checkouts", type=Path, help="real repos, in place of invented ones")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    if arguments.checkouts and not arguments.checkouts.is_dir():
        parser.error(f"{arguments.checkouts} is not a directory")
    compileall.compile_dir(Path(scanner.__file__).parent, quiet=1)  # As an install would.
    for name in arguments.names or BENCHMARKS:
        benchmark = BENCHMARKS[name]
        if benchmark in ON_ANY_REPOS:
            benchmark = functools.partial(benchmark, checkouts=arguments.checkouts)
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))


main()
