"""A gate can't pass while a house rule that it depends on did not run."""

import sys
from collections.abc import Iterable

from scanner.analysis.findings.model import NotChecked, any_at_least
from scanner.analysis.findings.rules.definition import list_in_words
from scanner.cli.options import FailOn
from scanner.errors import IncompleteError


def require_checked(not_checked: Iterable[NotChecked], fail_on: FailOn | None) -> None:
    """Call it after `apply_gate`, as a failed gate wins over an incomplete one."""
    rules = {
        each.rule
        for each in not_checked
        if fail_on and each.is_house_rule and any_at_least([each.severity], fail_on.value)
    }
    if rules:
        sys.stdout.flush()
        names = list_in_words(sorted(rules))
        raise IncompleteError(
            f"--fail-on {fail_on} can't be decided: {names} could not be checked. "
            "The report says why."
        )
