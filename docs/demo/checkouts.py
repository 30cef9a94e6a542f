"""Edit and commit the demo's repos."""

import os
import subprocess
from pathlib import Path

Edits = list[tuple[str, str, str]]
"""A file, a text in it, and what replaces that."""


def git(*args: str | Path, date: str | None = None) -> None:
    """The user's own settings, such as hooks and signing, stay out of it."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    if date:
        env |= {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    settings = ["user.name=Demo", "user.email=demo@example.com", "maintenance.auto=false"]
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, *args], check=True, env=env)


def edit(org: Path, edits: Edits) -> None:
    for name, old, new in edits:
        text = (org / name).read_text(encoding="utf-8")
        if old not in text:
            raise ValueError(f"{name} no longer holds {old!r}")
        (org / name).write_text(text.replace(old, new), encoding="utf-8")
