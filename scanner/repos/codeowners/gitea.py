"""Gitea's CODEOWNERS: regular expressions, of which each that matches adds its owners."""

import re
from typing import NamedTuple

_BEFORE_COMMENT = re.compile(r"(?:\\.|[^\\#])*+")
_WORD = re.compile(r"(?:\\.|[^\\\s])++")
# A backslash is Gitea's own escape first, so the expression `\.` is written `\\.`.
_ESCAPE = re.compile(r"\\(.)")
_OWNER = re.compile(r"\w[\w.-]*+(?:/[\w.-]++)?", re.ASCII)
_CATCH_ALL = re.compile(r"\^?(?:\.[*+]|\(\.[*+]\))\$?")
_MOST_BYTES_COMPILED = 64 << 20


class _Rule(NamedTuple):
    pattern: str
    owners: set[str]


class GiteaRules:
    """RE2 has Go's syntax, and no expression can make it backtrack."""

    def __init__(self, text: str) -> None:
        import re2  # type: ignore[import-untyped]

        options = re2.Options()
        options.log_errors, options.max_mem = False, _MOST_BYTES_COMPILED
        self._patterns = re2.Set.SearchSet(options)
        self._rules: list[_Rule] = []
        for rule in filter(None, map(_rule, re.split("[\r\n]", text))):
            try:
                # With no group around it, as in Gitea: `a|b` starts with a, or ends with b.
                self._patterns.Add(f"^{rule.pattern.removeprefix('!')}$")
            except re2.error:
                continue
            self._rules.append(rule)
        try:
            self._patterns.Compile()
        except re2.error:  # Like a file that is too large, it then names nobody.
            self._rules = []
        self._negated = {n for n, rule in enumerate(self._rules) if rule.pattern.startswith("!")}

    def repo_owners(self) -> list[str]:
        catch_alls = [rule for rule in self._rules if _CATCH_ALL.fullmatch(rule.pattern)]
        return sorted({owner for rule in catch_alls or self._rules for owner in rule.owners})

    def owners_of(self, file_path: str) -> list[str] | None:
        path = file_path.removeprefix("./").encode(errors="replace")
        matched = self._patterns.Match(path) if self._rules else None
        applying = self._negated.symmetric_difference(matched or ())
        return sorted({owner for n in applying for owner in self._rules[n].owners}) or None


def _rule(line: str) -> _Rule | None:
    code = _BEFORE_COMMENT.match(line)
    words = [_ESCAPE.sub(r"\1", word) for word in _WORD.findall(code[0] if code else "")]
    names = (word.removeprefix("@") for word in words[1:])
    owners = set(filter(_OWNER.fullmatch, names))
    return _Rule(words[0], owners) if owners else None
