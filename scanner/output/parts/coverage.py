"""An `org` run's coverage, in words."""

from scanner.analysis.metrics.coverage import Coverage
from scanner.output.formats.text import plural


def coverage_line(coverage: Coverage) -> str:
    counts = coverage.counts
    left = [f", {counts[status]:,} {status}" for status in ("failed", "filtered") if counts[status]]
    share = f"{coverage.current:,} of {plural(coverage.wanted, 'repo')}{''.join(left)}."
    return " ".join([f"Coverage of {coverage.org}: {share}", *coverage.gaps])
