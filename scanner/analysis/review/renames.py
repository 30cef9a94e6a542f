"""Match findings across a `moved` block or a renamed environment, so they aren't seen as new."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from scanner.analysis.changes.model import Change
from scanner.analysis.findings.hidden_values import subject_of
from scanner.analysis.findings.model import Finding
from scanner.analysis.repo.view import RepoView
from scanner.terraform.addresses import without_keys

GoneAndNew = tuple[list[Finding], list[Finding]]
"""The findings that only the old side has, and those that only the new side has."""
Renames = Mapping[str, Iterable[tuple[str, str]]]
"""Each old name with a new one, by the root's new directory."""


def renamed_environments(old: RepoView, new: RepoView, paths: Mapping[str, str]) -> Renames:
    """Pair each environment that went with each that came. A root with none has an empty name."""
    before, after = _environments(old, paths), _environments(new, {})
    return {
        root: [(was, now) for was in sorted(had - has) for now in sorted(has - had)]
        for root, has in after.items()
        if (had := before.get(root))
    }


def _environments(repo: RepoView, paths: Mapping[str, str]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for root in repo.values.roots if repo.values else ():
        names.setdefault(paths.get(root.module, root.module), set()).add(root.environment or "")
    return names


def without_renamed(
    gone: list[Finding], come: list[Finding], renames: Renames, paths: Mapping[str, str]
) -> GoneAndNew:
    return _without_pairs((gone, come), renames, paths, _in_environment)


def without_moved(
    gone: list[Finding], come: list[Finding], changes: Iterable[Change], paths: Mapping[str, str]
) -> GoneAndNew:
    """Drop each pair that a move explains. `paths` are the new names of directories."""
    moves: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for change in changes:
        if change.action == "move":
            moves[change.module].append((change.address, change.to or change.address))
    sides = _without_pairs((gone, come), moves, paths, _moved)
    # A row for a whole block does not say which key became which.
    blocks = {
        root: [(without_keys(was), without_keys(now)) for was, now in pairs]
        for root, pairs in moves.items()
    }
    return _without_pairs(sides, blocks, paths, _moved, without_keys)


def _without_pairs(
    sides: GoneAndNew,
    renames: Renames,
    paths: Mapping[str, str],
    rename: Callable[[str, str, str], str | None],
    simplify: Callable[[str], str] = str,
) -> GoneAndNew:
    gone, come = sides
    waiting: defaultdict[tuple[str, str, str | None], list[Finding]] = defaultdict(list)
    for finding in come:
        waiting[finding.rule, finding.module, simplify(finding.subject)].append(finding)
    fixed = []
    for finding in gone:
        root, subject = paths.get(finding.module, finding.module), simplify(finding.subject)
        subjects = (rename(subject, was, now) for was, now in renames.get(root, ()))
        candidates = (waiting[finding.rule, root, each] for each in subjects)
        if found := next(filter(None, candidates), None):
            found.pop(0)
        else:
            fixed.append(finding)
    return fixed, [finding for findings in waiting.values() for finding in findings]


def _in_environment(subject: str, was: str, now: str) -> str | None:
    if was and not f"{subject}:".startswith(f"{was}:"):
        return None
    return subject_of(now, subject[len(was) + 1 :] if was else subject)


def _moved(subject: str, was: str, now: str) -> str | None:
    """A subject is an address, after any environment and a colon."""
    start = subject.partition("[")[0].rfind(":") + 1
    end = start + len(was)
    if subject[start:end] != was or subject[end : end + 1] not in ("", ".", "["):
        return None
    return subject[:start] + now + subject[end:]
