"""Tell from its characters alone whether a word may be a secret."""

import re

_PART = re.compile(r"[A-Za-z0-9]{6,}+")
# Names such as `python3`, `ReadOnlyS3Access` and `x86` are words, with a number here and there.
_WORDS = re.compile(r"(?:[A-Z][a-z]{2,}+|[a-z]{3,}+|[A-Z]{1,6}(?![a-z])|\d{1,4}+(?![a-z]{2}))++")
_PIECE = re.compile(r"[A-Z]?[a-z]++|[A-Z]++|\d++")
_HEX = re.compile(r"[\da-fA-F]++")
# Such as `arn:aws:s3:::a`, `two words`, `https://a` or `logs-7f3k9q2m`.
_NAME = re.compile(r"arn:.*|.*(?:\s|://).*|[a-z\d_]*+(?:[-./:@][a-z\d_]*+)++|.{200,}", re.DOTALL)
_DIGIT = re.compile(r"\d")
# Such as `a!b` or `1#`, but not the escape in `a%20b`.
_ODD_MARK = re.compile(r"[A-Za-z\d](?!%[\dA-F]{2})[!#%^*]++[A-Za-z\d]|\d[!#]")
TOKEN_PREFIX = r"gh[pousr]_|github_pat_|gl(?:pat|dt|cbt|ptt|oas|rt)-|AT[ABC][TB]T?[\w-]{9}"
# Such as `ghp_`, `xoxb-` or `$2b$`, and then 16 characters or more.
_TOKEN = re.compile(
    rf"(?<![\w-])(?:{TOKEN_PREFIX}|xox[abeprs]-|[sr]k_(?:live|test)_|sk-(?:ant|proj)-|AIza|hv[sb]\."
    r"|npm_|pypi-Ag|dop_v1_|dckr_pat_|tskey-|SG\.|eyJ[\w-]{8,}+\.eyJ|\$(?:2[aby]|[156y]|apr1)\$)"
    r"[\w.$/=-]{16,}+"
)


def looks_generated(word: str) -> bool:
    """Whether it mixes letters, digits and marks as a password does, and a name doesn't."""
    return _ODD_MARK.search(word) is not None or any(map(_is_jumble, _PART.findall(word)))


def looks_like_password(word: str) -> bool:
    """The names of buckets, hosts and images have generated parts too."""
    return looks_generated(word) and not _NAME.fullmatch(word)


def _is_jumble(part: str) -> bool:
    if not _DIGIT.search(part) or part.isdigit():
        return len(part) >= 16 and len(part) < 3 * len(_PIECE.findall(part))
    if part.islower() or part.isupper():  # As are `2xlarge` and the ids of most resources.
        is_mixed = len(part) >= 10 and not _HEX.fullmatch(part) and len(_PIECE.findall(part)) > 4
        return is_mixed or len(part) >= 20
    return not _WORDS.fullmatch(part)


def known_tokens(text: str) -> list[str]:
    """Give the tokens whose issuers mark them with a prefix, and the hashes of passwords."""
    return [token for token in _TOKEN.findall(text) if looks_generated(token)]
