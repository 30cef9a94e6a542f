"""Apply `findings.ignore`, keep what it accepted, and say which entries need attention."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

from scanner.analysis.findings.model import Accepted, Finding
from scanner.analysis.findings.rules.built_in import RULE_NAMES
from scanner.analysis.findings.rules.definition import list_in_words
from scanner.analysis.repo.places import path_and_parents
from scanner.config.findings import FindingsConfig, Ignore
from scanner.config.globs import PathPatterns
from scanner.facts.clock import now
from scanner.files.names import repo_stem


class Acceptances:
    """What the entries of `findings.ignore` did in one run."""

    def __init__(self, config: FindingsConfig) -> None:
        self._entries = config.ignore
        self._expired = {
            index
            for index, entry in enumerate(config.ignore)
            if entry.until and entry.until < now().date()
        }
        self._matched = Counter[int]()
        self._by_repo: defaultdict[str, list[Accepted]] = defaultdict(list)

    def accepts(self, finding: Finding) -> bool:
        return not self._expired.issuperset(self._matching(finding))

    def still_open(self, findings: Iterable[Finding]) -> list[Finding]:
        """Give the findings that no entry accepts, and keep the others."""
        left = []
        for finding in findings:
            matching = self._matching(finding)
            self._matched.update(matching)
            if live := [self._entries[n] for n in matching if n not in self._expired]:
                accepted = Accepted(finding, live[0].reason, live[0].until)
                self._by_repo[finding.repo.lower()].append(accepted)
            else:
                left.append(finding)
        return left

    def accepted_in(self, repo: str) -> list[Accepted]:
        return sorted(self._by_repo.get(repo.lower(), ()), key=lambda each: each.finding.order)

    def warnings(
        self, checked: Mapping[str, Collection[str]], *, has_all_repos: bool, is_org: bool
    ) -> Iterator[str]:
        """Warn of entries that have expired, match too much or match nothing.

        `checked` holds the rules that ran, by repo. An entry for many repos is called unused only
        if the run `has_all_repos`. An entry for a missing repo is a mistake only if the facts cover
        a whole org (`is_org`).
        """
        for index, entry in enumerate(self._entries):
            key, matched = f"findings.ignore[{index}]", self._matched[index]
            repos = [repo for repo in checked if _names_repo(entry.repo, repo)]
            is_one_repo = not _is_pattern(entry.repo)
            if not repos:
                if is_org:
                    yield f"{key} matches no repo in the facts. Correct its repo, or remove it."
            elif index in self._expired:
                yield (
                    f"{key} expired on {entry.until}, and no longer applies (findings that it "
                    f"matches: {matched:,}). Remove it, or give it a later date."
                )
            elif _hides_everything(entry):
                yield (
                    f"{key} hides every finding ({matched:,} here). "
                    "Give it a rule, a repo, a path or a subject."
                )
            elif is_one_repo and len(repos) > 1:
                yield f"{key}.repo matches {list_in_words(repos)}. Give the full name."
            elif (
                not matched
                and (is_one_repo or has_all_repos)
                and all(any(fnmatchcase(rule, entry.rule) for rule in checked[r]) for r in repos)
            ):
                yield f"{key} matches no finding. Correct it, or remove it if that is fixed."

    def _matching(self, finding: Finding) -> list[int]:
        return [index for index, entry in enumerate(self._entries) if _matches(entry, finding)]


def _hides_everything(entry: Ignore) -> bool:
    patterns = (entry.rule, entry.repo.replace("*/*", "*"), entry.subject)
    return all(set(each) == {"*"} for each in patterns) and entry.path.strip("*/") in ("", ".")


def _matches(entry: Ignore, finding: Finding) -> bool:
    if not (fnmatchcase(finding.rule, entry.rule) and _names_repo(entry.repo, finding.repo)):
        return False
    if not _has_subject(finding, entry.subject):
        return False
    paths = (finding.file or ".", *path_and_parents(finding.module), ".")
    return not entry.path or any(map(_patterns(entry.path).match, paths))


def _names_repo(given: str, repo: str) -> bool:
    """A plain name may leave out the org. A pattern may not, or `acme*` would match `x/acme-b`."""
    given, repo = given.lower(), repo.lower()
    if _is_pattern(given):
        return fnmatchcase(repo, given)
    return f"/{repo}".endswith(f"/{given.strip('/')}") or given == repo_stem(repo).lower()


def _is_pattern(text: str) -> bool:
    return not {"*", "?", "["}.isdisjoint(text)


def _has_subject(finding: Finding, pattern: str) -> bool:
    """Brackets are part of an address. A house rule's subject matches without its environment."""
    pattern = pattern.replace("[", "[[]")
    if fnmatchcase(finding.subject, pattern):
        return True
    environment, colon, address = finding.subject.partition(":")
    has_environment = bool(colon) and "[" not in environment and finding.rule not in RULE_NAMES
    return has_environment and fnmatchcase(address, pattern)


@lru_cache(maxsize=1024)
def _patterns(path: str) -> PathPatterns:
    return PathPatterns([path])
