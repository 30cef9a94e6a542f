"""Write the reference pages that come from the code: `make docs`."""

from pathlib import Path

from scanner.analysis.findings.rules import RULES
from scanner.analysis.measures import METRICS, Scope

NOTICE = "<!-- Written by docs/generate.py. Edit the code, then run `make docs`. -->"

METRICS_INTRO = """\
Every metric is a gauge, labelled `org`, `repo` and `owner` (owners joined by commas) unless its row
says otherwise. A `provider` label is a source, such as `hashicorp/aws`. A repo with no Terraform
adds no series, and an unknown value is an absent series, never 0.
"""

METRICS_OUTRO = """\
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
| `parse_clean` | 10 | Has no error | Modules |

Rates of 5/6, 1/2, 2/5, 3/4, 4/8 and 4/5 give 65.3.
"""

RULES_INTRO = """\
A finding has a rule, a severity, owners, a file and line, a message and a fix. It is known by its
rule, repo, directory and subject, so it stays the same finding while lines move. A false alarm is
worse than silence: a rule says nothing where the code doesn't prove its case.

A root with no backend that another directory calls is a library, and rules about roots skip it.
Untyped and undescribed variables are no findings: they count in the
[score](metrics.md#the-hygiene-score), and `explain --all` lists them.

[Config](config.md) can turn a rule off, change its severity, or ignore it in one place:

```toml
[findings.severity]
lock-missing = "off"

[[findings.ignore]]
rule = "state-unlocked"
repo = "acme/sandbox"
reason = "One person applies it."
```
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


PAGES = {"metrics.md": metrics_page, "rules.md": rules_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
