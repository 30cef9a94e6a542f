"""Give the demo's repos a git history of several months, which ends at their present files."""

from datetime import timedelta
from pathlib import Path

from checkouts import Edits, edit, git

from scanner.facts.clock import now, timestamp

MONTH = timedelta(days=30)

# Each goes a month further back: a file, its text a month later, and its text then.
EARLIER: list[Edits] = [
    [
        ("payments/deploy/versions.tf", "infra/prod.tfstate", "payments.tfstate"),
        ("infra/live/staging/alerts.tf", '"staging-alerts', '"staging-alerts"'),
        ("network/prod/main.tf", '  version = "5.16.0"\n', ""),
        ("analytics/versions.tf", '    dynamodb_table = "terraform-locks"\n', ""),
    ],
    [
        ("payments/deploy/versions.tf", "    use_lockfile = true\n", ""),
        ("payments/deploy/main.tf", "?ref=v1.1.0", ""),
    ],
    [
        ("infra/live/prod/main.tf", '  version = "20.31.0"\n', ""),
        ("infra/live/prod/versions.tf", '      version = "~> 5.80"\n', ""),
        ("analytics/warehouse.tf", "deletion_protection = true", "deletion_protection = false"),
    ],
    [
        ("network/prod/versions.tf", "    use_lockfile = true\n", ""),
        ("network/prod/versions.tf", '  required_version = "~> 1.10"\n', ""),
    ],
    [
        ("infra/live/prod/versions.tf", "    use_lockfile = true\n", ""),
        ("infra/live/prod/main.tf", "?ref=v1.4.0", "?ref=main"),
    ],
]


def commit(org: Path) -> list[str]:
    """Make each repo a checkout. Give a date in each past month, the earliest first."""
    repos = sorted(filter(Path.is_dir, org.iterdir()))
    later_texts = []
    for edits in EARLIER:
        later_texts.append({name: (org / name).read_bytes() for name, _, _ in edits})
        edit(org, edits)
    start = now() - len(EARLIER) * MONTH
    for repo in repos:
        origin = f"https://github.com/acme/{repo.name}.git"
        git("init", "--quiet", "--initial-branch", "main", repo)
        git("-C", repo, "remote", "add", "origin", origin)
        git("-C", repo, "add", "--all")
        git("-C", repo, "commit", "--quiet", "--message", "Start", date=timestamp(start - MONTH))
    for month, texts in enumerate(reversed(later_texts)):
        for name, text in texts.items():
            (org / name).write_bytes(text)
        date = timestamp(start + (month + 0.5) * MONTH)
        for name in {name.partition("/")[0] for name in texts}:
            git("-C", org / name, "commit", "--quiet", "--all", "--message", "Change", date=date)
    return [f"{start + month * MONTH:%Y-%m-%d}" for month in range(len(EARLIER))]
