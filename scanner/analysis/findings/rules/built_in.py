"""The list of rules."""

from collections.abc import Sequence

from scanner.analysis.findings.model import SEVERITIES
from scanner.analysis.findings.rules import (
    call_rules,
    file_rules,
    resource_rules,
    state_rules,
    value_rules,
    version_rules,
)
from scanner.analysis.findings.rules.definition import Rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.states import StateClaim

REPO_RULES: list[Rule[RuleScope]] = [
    file_rules.parse_error,
    call_rules.module_credentials,
    call_rules.module_missing,
    file_rules.state_committed,
    version_rules.provider_conflict,
    version_rules.lock_mismatch,
    value_rules.call_invalid,
    value_rules.value_invalid,
    call_rules.module_unpinned,
    call_rules.module_branch_ref,
    call_rules.module_outdated,
    state_rules.state_unlocked,
    version_rules.provider_unconstrained,
    version_rules.terraform_unconstrained,
    resource_rules.resource_deprecated,
    resource_rules.resource_unknown,
    call_rules.module_source_unknown,
    version_rules.lock_missing,
]

# Every rule, the worst first. `state-shared` looks across repos, so it runs apart.
RULES: list[Rule[RuleScope] | Rule[Sequence[StateClaim]]] = [*REPO_RULES, state_rules.state_shared]
RULES.sort(key=lambda rule: SEVERITIES.index(rule.severity))

RULE_NAMES = [rule.name for rule in RULES]
