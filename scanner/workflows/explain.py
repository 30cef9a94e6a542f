"""Find the repos that a user means, and explain them."""

import os
from collections.abc import Sequence
from pathlib import Path

from scanner.analysis.explain import EXPLANATION_VERSION, Explanation, explain_repo
from scanner.analysis.view import RepoView
from scanner.config import Config
from scanner.errors import InputError
from scanner.facts.clock import now
from scanner.facts.decode import read_header
from scanner.facts.store import OnDuplicate, facts_files, find_repo, read_repos


def explain(
    targets: Sequence[str], facts: Path, config: Config, on_duplicate: OnDuplicate
) -> Explanation:
    """Explain each target, or with none every repo in `facts`."""
    paths = [_facts_of(target, facts) for target in targets] or [facts]
    moment = now()
    repos = [
        explain_repo(RepoView(repo, config.hygiene.weights), moment)
        for repo in read_repos(paths, on_duplicate=on_duplicate)
    ]
    return Explanation(EXPLANATION_VERSION, repos)


def _facts_of(target: str, facts: Path) -> Path:
    path = Path(target)
    is_directory = os.path.isdir(path)
    if is_directory and (path == facts or _holds_facts(path)):
        return path
    if not is_directory and os.path.exists(path) and (path.suffix == ".json" or path.is_fifo()):
        return path
    try:
        return find_repo(facts, target)
    except InputError as error:
        # A repo's name may end in .json, so only now is it known to be a missing file.
        if path.suffix == ".json":
            return path
        if is_directory:
            raise InputError(
                f"{target} holds no facts files and names no scanned repo. "
                f"Run 'tffacts scan {target}', then give the repo's name."
            ) from error
        raise


def _holds_facts(directory: Path) -> bool:
    """A checkout may be named like its repo and hold other JSON, such as package.json."""
    try:
        files = facts_files([directory])
    except InputError:
        return False
    return any("__" in file.name or _is_facts(file) for file in files)


def _is_facts(file: Path) -> bool:
    try:
        read_header(file)
    except InputError:
        return False
    return True
