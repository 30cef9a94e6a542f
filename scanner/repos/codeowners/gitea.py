"""Gitea's CODEOWNERS: regular expressions, of which each that matches adds its owners."""

import re
from typing import NamedTuple

from scanner.repos.codeowners.expressions import Expressions

_BEFORE_COMMENT = re.compile(r"(?:\\.|[^\\#])*+")
_WORD = re.compile(r"(?:\\.|[^\\\s])++")
# A backslash is Gitea's own escape first, so the expression `\.` is written `\\.`.
_ESCAPE = re.compile(r"\\(.)")
_OWNER = re.compile(r"\w[\w.-]*+(?:/[\w.-]++)?", re.ASCII)
_CATCH_ALL = re.compile(r"\^?(?:\.[*+]|\(\.[*+]\))\$?")


class _Rule(NamedTuple):
    pattern: str
    owners: set[str]


class GiteaRules:
    def __init__(self, text: str) -> None:
        rules = list(filter(None, map(_rule, re.split("[\r\n]", text))))
        # With no group around it, as in Gitea: `a|b` starts with a, or ends with b.
        self._expressions = Expressions([f"^{rule.pattern.removeprefix('!')}$" for rule in rules])
        self._rules = {at: rules[at] for at in self._expressions.valid}
        self._negated = {at for at, rule in self._rules.items() if rule.pattern.startswith("!")}

    def repo_owners(self) -> list[str]:
        rules = self._rules.values()
        catch_alls = [rule for rule in rules if _CATCH_ALL.fullmatch(rule.pattern)]
        return sorted({owner for rule in catch_alls or rules for owner in rule.owners})

    def owners_of(self, file_path: str) -> list[str] | None:
        matched = self._expressions.matching(file_path.removeprefix("./"))
        applying = self._negated.symmetric_difference(matched)
        return sorted({owner for at in applying for owner in self._rules[at].owners}) or None


def _rule(line: str) -> _Rule | None:
    code = _BEFORE_COMMENT.match(line)
    words = [_ESCAPE.sub(r"\1", word) for word in _WORD.findall(code[0] if code else "")]
    names = (word.removeprefix("@") for word in words[1:])
    owners = set(filter(_OWNER.fullmatch, names))
    return _Rule(words[0], owners) if owners else None
