"""Write the reference pages that come from the code: `make docs`."""

import re
from pathlib import Path

import typer.main
from typer.core import TyperArgument

from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.metrics.definitions import METRICS, LabelScope
from scanner.cli.app import build_app
from scanner.cli.usage import PlainCommand, described_option
from scanner.config.model import SinksConfig
from scanner.output.sinks import SINKS

NOTICE = "<!-- Written by docs/generate.py. Edit the code, then run `make docs`. -->"

COMMANDS_INTRO = """\
`tffacts COMMAND --help` (or `-h`) prints the same text as this page. `tffacts --version` prints the
version, and `--install-completion` and `--show-completion` set up
[shell completion](install.md#completion). See also the [glossary](glossary.md) and the
[exit codes](compatibility.md#exit-codes).
"""

# The pages that explain each command.
GUIDES = {
    "scan": "[Scanning](scanning.md), [stored instances](values.md)",
    "org": "[The nightly scan](nightly.md), [other forges](forges.md)",
    "releases": "[Releases](releases.md)",
    "aggregate": "[Dashboards](dashboards.md), [trends](trends.md)",
    "explain": "[Explain](explain.md)",
    "who-uses": "[Who uses it](who-uses.md)",
    "query": "[Query](query.md)",
    "expand": "[Expand](expand.md)",
    "diff": "[Reviews](reviews.md)",
    "state": "[Checking a state](state.md)",
    "impact": "[Impact](impact.md)",
    "bump": "[Bump](bump.md)",
    "bundle": "[Plan bundles](bundles.md)",
    "providers": "[Provider schemas](providers.md)",
    "validate": "[Formats](compatibility.md#formats)",
}

METRICS_INTRO = """\
`tffacts aggregate` writes these metrics. Each is a gauge with the labels `org`, `repo` and `owner`,
unless its row says otherwise. Several owners are joined by commas, and a `provider` label holds a
source, such as `hashicorp/aws`. A repo with no Terraform adds no series. If a value is unknown, its
series is left out and never reported as 0.
"""

METRICS_OUTRO = """\
## Findings

A rule with no findings has no `tf_findings` series, and neither has one that could not run.
`tf_rules_not_checked` tells them apart. It covers [house rules](house-rules.md), and also
`call-invalid` and `value-invalid` once any repo has been scanned with `--values`. It does not cover
a rule that could not run for lack of a snapshot or of a repo's details, but `aggregate` and
`explain` name such a rule.

`tf_findings` counts [unreached](rules.md#unreached-code) findings like any others.

## Versions behind

The three `*_versions_behind` metrics need the snapshot that `tffacts releases` writes. They count
the newer minor releases, and ignore patches and prereleases. For example, if 1.2.5, 1.3.0, 1.3.1
and 2.0.0 exist, then 1.2.0 is 2 behind: 1.3 and 2.0.

| Of | The version in use is | Unknown for |
|---|---|---|
| A registry module | The newest release that `version` allows | A constraint that allows none |
| A git module | Its tag, or the tag of its commit | A branch, no ref, an untagged commit |
| An archive in S3 | The version in its key | Schema-1 facts |
| A provider | The locked one, or else the newest allowed | A broken root with no lock file |
| Terraform | The newest that a root and its local children allow | A root with a broken file |

A tag such as `vpc/v1.2.0` is compared only with other tags that start with `vpc/`. In git and S3, a
date such as `2024.01.15` is compared only with other dates. A root whose lock file names OpenTofu's
registry, or that has `.tofu` files, is compared with OpenTofu's releases. If the lookup of a module
or provider has never succeeded, its value is unknown.

## Labels

Each GitHub custom property that you list in `labels.properties` adds a label `property_<name>` to
`tf_repos` and to every metric that has `repo`. Characters that a label can't hold become `_`.

`labels.drop` removes labels, and merges the series that differed only in them. Counts are added up
and scores are averaged. Versions behind take the maximum, and timestamps the minimum.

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

For example, rates of 5/6, 1/2, 2/5, 3/4, 4/8 and 4/5 give 65.3. [`explain`](explain.md#the-score)
shows where each check fails, and how to fix it.

A Terragrunt unit's call counts in `pinned`, and its errors in `parse_clean`. A unit does not count
as a module or a root, so it is in no other check, and not in `tf_modules`, `tf_backend` or
`tf_state_locking`.
"""

RULES_INTRO = """\
`explain` and `aggregate` check every repo against these rules, and `diff` lists the findings that a
change adds or fixes. You can add your own, as [house rules](house-rules.md). A false alarm is worse
than silence, so a rule reports only what the code proves.

A finding has a rule, a severity, owners, a file and line, a message and a fix. It is identified by
its rule, repo, directory and subject (such as a call's name), so it stays the same finding when
lines move.

- If a root has no backend and another directory calls it, it is taken for a shared module, and the
  rules about roots skip it.
- The rules about calls, parse errors and states cover Terragrunt units too. Terragrunt can generate
  files in a directory that it runs, so a missing constraint or lock file is not reported there. The
  unit's state settings are checked in place of the backend block.
- `state-unlocked` and `state-shared` take the settings that a backend block leaves out from the
  root's [environments](environments.md#states).
- `module-outdated` runs only after `tffacts releases`. That also tells `module-branch-ref` whether
  a ref such as `5.12` or `stable` is a branch or a tag.
- `resource-deprecated` and `resource-unknown` need [provider schemas](providers.md#findings).
- `call-invalid` and `value-invalid` are checked only in repos that were scanned with `--values`. A
  block that fails in several environments, or for several keys, gives one finding that names the
  environments.
- A variable with no type or description is not a finding. It lowers the
  [score](metrics.md#the-hygiene-score), and `explain --all` lists it.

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

Some repos keep a directory of snippets for people to copy into roots. It may have `provider`
blocks, but it does not count as a root here. tffacts takes a directory for snippets if its files
repeat a provider configuration at least twice, so that Terraform could not load them together. It
must also have no `terraform` block, lock file or [environments](environments.md), and not be in
`scan.root_overrides`.

In JSON and in the `findings` table, `unreached` is true, false, or null if it is unknown. Reports
mark a finding only if it is true, which it never is for:

- A repo with no root or unit, or whose facts have no details.
- The repo's top directory, a directory with a lock file, and all that they call. They may be
  published, or run without a backend block.
- Any directory other than snippets, if tffacts may have missed a call. That is so if the checkout
  is partial, or if code that may run has a computed source, a syntax error, an unread file or a
  call to a skipped directory.
- `module-credentials` and `state-committed`. A secret in git is exposed even if nothing runs.
- Accepted findings, and the findings of `diff`.

Within one severity, "Fix first" and `explain` list findings under a directory named `deprecated`,
`archive`, `archived`, `obsolete` or `retired` after the others. Such a name does not make a finding
unreached.
"""


def commands_page() -> str:
    """Built from the declarations, as printed help varies with the terminal and with typer."""
    commands = typer.main.get_group(build_app()).commands
    parts = ["# Commands\n", f"{NOTICE}\n", COMMANDS_INTRO, "| Command | Does |", "|---|---|"]
    parts += [f"| [`{name}`](#{name}) | {each.short_help} |" for name, each in commands.items()]
    for name, command in commands.items():
        assert isinstance(command, PlainCommand)
        parts += _command_section(name, command)
    return "\n".join([*parts, ""])


def _command_section(name: str, command: PlainCommand) -> list[str]:
    *paragraphs, examples = (command.help or "").split("\n\n")
    usage = " ".join(["tffacts", name, *command.collect_usage_pieces(None)])
    options = [each for each in command.params if not isinstance(each, TyperArgument)]
    rows = [*command.described_arguments(), *map(described_option, options)]
    return [
        f"\n## {name}\n",
        f"`{usage}`\n",
        *(f"{paragraph}\n" for paragraph in paragraphs),
        "```sh",
        *(line.strip() for line in examples.splitlines() if line.startswith(" ")),
        "```\n",
        "| Argument or flag | Meaning |",
        "|---|---|",
        *(_table_row(f"`{spelling}`", text) for spelling, text in rows),
        f"\nMore: {GUIDES[name]}.",
    ]


def _table_row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def metrics_page() -> str:
    rows = ["| Metric | Labels | Value |", "|---|---|---|"]
    for metric in METRICS:
        own = [
            name for name in metric.labels if name != "owner" or metric.scope is not LabelScope.REPO
        ]
        if metric.scope is LabelScope.REPO:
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


PAGES = {
    "commands.md": commands_page,
    "dashboards.md": dashboards_page,
    "metrics.md": metrics_page,
    "rules.md": rules_page,
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
