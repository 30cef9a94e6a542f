"""Write the reference pages that come from the code: `make docs`."""

import re
from pathlib import Path

from scanner.analysis.findings.rules import RULES
from scanner.analysis.measures import METRICS, Scope
from scanner.config import SinksConfig
from scanner.output.sinks import SINKS

NOTICE = "<!-- Written by docs/generate.py. Edit the code, then run `make docs`. -->"

METRICS_INTRO = """\
Every metric is a gauge, labelled `org`, `repo` and `owner` (owners joined by commas) unless its row
says otherwise. A `provider` label is a source, such as `hashicorp/aws`. A repo with no Terraform
adds no series, and an unknown value is an absent series, never 0.
"""

METRICS_OUTRO = """\
## Findings

A rule with no findings has no `tf_findings` series, and neither has one that could not run.
`tf_rules_not_checked` tells them apart. It covers [house rules](house-rules.md), and also
`call-invalid` and `value-invalid` once any repo has been scanned with `--values`. A rule that
lacks a snapshot or a repo's details is not in this metric, but `aggregate` and `explain` name it.

`tf_findings` counts [unreached](rules.md#unreached-code) findings like any others.

## Versions behind

The three `*_versions_behind` metrics need the snapshot that `tffacts releases` writes. They count
newer `major.minor` lines, and never a prerelease: 1.2.0 is 2 behind 1.2.5, 1.3.0, 1.3.1 and 2.0.0.

| Of | The version in use is | Unknown for |
|---|---|---|
| A registry module | The newest release that `version` allows | A constraint that allows none |
| A git module | Its tag, or the tag of its commit | A branch, no ref, an untagged commit |
| An archive in S3 | The version in its key | Schema-1 facts |
| A provider | The locked one, else as for Terraform | A broken root with no lock |
| Terraform | The newest that a root and its local children allow | A root with a broken file |

A tag such as `vpc/v1.2.0` competes only with the other tags of `vpc`. A root whose lock file names
OpenTofu's registry, or that has `.tofu` files, is compared with OpenTofu's releases.
In git and S3, a date such as `2024.01.15` competes only with other dates.
A lookup that has never succeeded is unknown.

## Labels

Each of `labels.properties` adds a label `property_<name>` to `tf_repos` and to every metric that
has `repo`. Characters that a label can't hold become `_`.

`labels.drop` computes each metric at the coarser grain: counts add, scores are the mean, versions
behind are the maximum, and timestamps the minimum.

## The hygiene score

The score is the weighted mean of six pass rates, from 0 to 100, rounded half up to one decimal. A
check with nothing to check passes. `hygiene.weights` changes the weights.

| Check | Weight | Passes | Out of |
|---|---|---|---|
| `pinned` | 30 | Has a version or a ref | Remote calls of a known kind |
| `required_version` | 15 | Sets `required_version` | Roots, or all modules if there is no root |
| `provider_constraints` | 15 | Has a constraint | Every module's providers |
| `typed_vars` | 15 | Has a type | Variables |
| `described` | 15 | Has a description | Variables and outputs |
| `parse_clean` | 10 | Has no error | Modules and Terragrunt units |

Rates of 5/6, 1/2, 2/5, 3/4, 4/8 and 4/5 give 65.3. [`explain`](explain.md#the-score) shows
where each check fails, and how to fix it.

A Terragrunt unit's call counts in `pinned`, and its errors in `parse_clean`. A unit is no module or
root: it is in no other check, and not in `tf_modules`, `tf_backend` or `tf_state_locking`.
"""

RULES_INTRO = """\
A finding has a rule, a severity, owners, a file and line, a message and a fix. It is known by its
rule, repo, directory and subject, so it stays the same finding while lines move. A false alarm is
worse than silence: a rule says nothing where the code doesn't prove its case.

A root with no backend that another directory calls is a library, and rules about roots skip it.
Rules about calls, parse errors and states cover Terragrunt units too. Terragrunt can add files to a
directory that it runs, so there a missing constraint or lock file is no finding, and the unit's
state stands for the backend block's. A root's [environments](environments.md#states) complete its
backend block for the two rules about locked and shared states.

With the snapshot that `tffacts releases` writes, `module-outdated` runs, and `module-branch-ref`
knows whether a ref such as `5.12` or `stable` is a branch or a tag. The two `resource-` rules need
[provider schemas](providers.md#findings).

`call-invalid` and `value-invalid` need the instances that `scan --values` stores, and are not checked
in a repo without them. A block that fails in several environments, or for several keys, is one
finding, which names the environments. You can add rules of your own, as [house rules](house-rules.md).

Untyped and undescribed variables are no findings: they count in the
[score](metrics.md#the-hygiene-score), and `explain --all` lists them.

[Config](config.md) can turn a rule off, change its severity, or
[accept](config.md#accepting-a-finding) some of its findings:

```toml
[findings.severity]
lock-missing = "off"

[[findings.ignore]]
rule = "state-unlocked"
repo = "acme/sandbox"
until = 2027-03-31
reason = "One person applies it."
```

## Unreached code

A finding is *unreached* if no root or Terragrunt unit calls its directory, however indirectly, and
no repo in the facts calls it by its git or registry source. Reports mark such findings and rank
them last. They still count in gates, totals and metrics.

A directory of snippets to copy into other roots may have `provider` blocks, but it does not count
as a root here. It is recognised when its files repeat a provider configuration at least twice, so
that they can't be loaded together, and it has no `terraform` block, lock file or
[environments](environments.md), and is not in `scan.root_overrides`.

In JSON and in the `findings` table, `unreached` is true, false, or null if it is unknown. Only true
is marked. It is never true for:

- A repo with no root or unit, or whose facts have no details.
- The repo's top directory, a directory with a lock file, and all that they call. They may be
  published, or run without a backend block.
- Any directory but snippets, if a call may be hidden: code that may run has a computed source, a
  syntax error or an unread file, or it calls a skipped directory, or the checkout is partial.
- `module-credentials` and `state-committed`. A secret in git is exposed even if nothing runs.
- Accepted findings, and the findings of `diff`.

Within one severity, "Fix first" and `explain` list findings under a directory named `deprecated`,
`archive`, `archived`, `obsolete` or `retired` after the others. The name alone never marks them.
"""


def metrics_page() -> str:
    rows = ["| Metric | Labels | Value |", "|---|---|---|"]
    for metric in METRICS:
        own = [name for name in metric.labels if name != "owner" or metric.scope is not Scope.REPO]
        if metric.scope is Scope.REPO:
            labels = ", ".join(f"`{name}`" for name in own)
            labels = labels and f"also {labels}"
        else:
            labels = "only " + ", ".join(f"`{name}`" for name in ("org", *own))
        rows.append(f"| `{metric.name}` | {labels} | {metric.help} |")
    return "\n".join(["# Metrics\n", f"{NOTICE}\n", METRICS_INTRO, *rows, "", METRICS_OUTRO])


def rules_page() -> str:
    parts = ["# Rules\n", f"{NOTICE}\n", RULES_INTRO]
    for rule in RULES:
        parts += [
            f"## {rule.name}\n",
            f"Severity: {rule.severity}. {rule.why}\n",
            f"```hcl\n{rule.example.strip()}\n```\n",
            f"Fix: {rule.fix}\n",
        ]
    return "\n".join(parts)


def dashboards_page() -> str:
    """Only its table of sinks comes from the code."""
    rows = "".join(
        f"| `{sink.name}`{' (default)' * (sink.name in SinksConfig().default)} | {sink.writes} |\n"
        for sink in SINKS
    )
    page = Path(__file__).with_name("dashboards.md").read_text(encoding="utf-8")
    return re.sub(r"(?m)^(\| Sink \|.*\n.*\n)(?:\|.*\n)*", lambda table: table[1] + rows, page)


PAGES = {"dashboards.md": dashboards_page, "metrics.md": metrics_page, "rules.md": rules_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
