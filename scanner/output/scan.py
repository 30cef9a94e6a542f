"""One plain line for each scanned repo, and one for the run."""

from collections.abc import Sequence
from pathlib import Path

from scanner.facts.outcomes import Outcome
from scanner.output.formats.text import plural, printable


def outcome_line(outcome: Outcome) -> str:
    parts = [] if outcome.units else ["no Terraform"]
    if outcome.modules:
        parts = [plural(outcome.modules, "module"), plural(outcome.roots, "root")]
    if outcome.units:
        parts.append(plural(outcome.units, "Terragrunt unit"))
    if outcome.files_with_errors:
        parts.append(f"errors in {plural(outcome.files_with_errors, 'file')}")
    if outcome.skipped_dirs:
        parts.append(f"{plural(outcome.skipped_dirs, 'directory')} skipped")
    note = " (cached)" if outcome.status == "cached" else ""
    if (expanded := outcome.expanded) and (outcome.roots or outcome.units):
        parts.append(plural(expanded.instances, "instance"))
        if expanded.undecided:
            parts.append(f"{expanded.undecided:,} undecided")
        if expanded.problems:
            parts.append(plural(expanded.problems, "problem"))
        if not (expanded.is_new or note):
            note = " (instances cached)"
    return printable(f"{outcome.repo}: {', '.join(parts)}{note}")


def closing_line(outcomes: Sequence[Outcome], out: Path, left_out: int = 0) -> str:
    written = [outcome for outcome in outcomes if outcome.status != "failed"]
    files = plural(sum(outcome.files for outcome in written), "file")
    line = f"Wrote the facts of {plural(len(written), 'repo')} ({files}) to {out}."
    if not written:
        line = "Wrote no facts."
    if failures := len(outcomes) - len(written):
        line += f" {plural(failures, 'repo')} failed."
    if left_out:
        line += f" Left out {plural(left_out, 'target')}."
    return printable(line)
