"""Find and mask the passwords, tokens and keys in URLs: a module source, or one in any text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from scanner.secrets.placeholders import UNKNOWN_TEXT
from scanner.secrets.shapes import TOKEN_PREFIX

MASK = "***"
# Hides what only may be a secret. `MASK` says that there was one, and raises a finding.
OMITTED = "(omitted)"

# The same few sources recur from call to call.
_LONGEST_REMEMBERED = 500

_Span = tuple[int, int]
_Finder = Callable[[str], Iterator[_Span]]

# Such as `${var.a}` or `${merge({}, var.b)}`.
_INTERPOLATION = re.compile(r"\$\{((?:[^{}]|\{[^{}]*+\})*+)\}")
# Such as `%{ if var.a }` or `%{~ endfor }`.
_DIRECTIVE = re.compile(r"%\{~?\s*+(?:if|else|endif|for|endfor)\b[^{}]*+\}")
# Such as `%s` or `%[1]d`.
FORMAT_VERB = re.compile(r"(?:%(?:\[\d\])?[sdv])++")
_STRING_PIECE = re.compile(r'(?:\\.|[^"\n])++')

_SCHEME_END = re.compile("://")
# A `://`, or the start of the text with any getter such as `git::`.
_URL_START = re.compile(r"://|\A(?:[A-Za-z0-9]++::)?")
_WHOLE_SCHEME = re.compile(r"://(?!/)|\A\.")
# Where the scheme is mistyped, a login may start after any slash.
# An example is the slash of `https:/app:x1y2@host`.
_STRAY_START = re.compile(
    r"[/\\](?=[^/\\:@?\s]*+:[^/])|(?<=[/:])/(?=[\w-]++@)|(?<=[/\\:])\\(?=[\w-]++@)"
)
_AUTHORITY = re.compile(r"[^/?#]*+")
_PORT = re.compile(r"[\d\0]++")
# Such as `@10.0.0.1/`, `@localhost:8080/` or `@git.example.com/`, but not `@v1.2/`.
_AT_HOST = re.compile(
    r"@(?:\d{1,3}(?:\.\d{1,3}){3}|localhost|\0[\w.\0-]*+|(?!v?\d++\.\d)[\w-]++\.[\w.\0-]++)"
    r"(?::[\w\0-]++)?/"
)
# `user:123/x@host` is also a host, a port and a path. With a dot or a `=` it is surely that.
_PORT_OR_PASSWORD = re.compile(r"[^/:?#@.]*+:(\d{1,5}+[/?#][^@=]*+)@[\w.-]++(:\d{1,5}+(?!\w))?")
_DATA_STORE = re.compile(
    r"(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|mongodb|rediss?|amqps?)(?:\+\w++)?$"
)
# GitHub's fixed password, for a token that is given as the user name.
_PUBLIC_PASSWORD = "x-oauth-basic"

_TOKEN_PREFIX = re.compile(TOKEN_PREFIX)
# A whole string such as `"ghp_..."`.
_QUOTED_TOKEN = re.compile(rf'(?<=")(?:{_TOKEN_PREFIX.pattern})[\w.=-]{{16,}}+(?=\\?")')
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16,}+")
# A token with dashes in it, such as a UUID, has shorter runs.
_DASHED_TOKEN = re.compile(r"[\w-]{20,}+")
_SHORT_RUN = re.compile(r"[A-Za-z0-9]{8,}+")
# Such as `deploy2024` or `BuildAgent01`.
_LETTERS_THEN_DIGITS = re.compile(r"[A-Za-z][a-z]*+\d{0,4}|(?:[A-Z]?[a-z]{3,}+)++\d{0,4}")

# Such as `?ref=` or `&token=`.
_PARAMETER = re.compile(r"[?&;]([\w.%-]++)=")
# After an interpolation, a heredoc's end marker, a subdirectory or a parameter is not the value.
_VALUE = re.compile(r"\0++(?=\r?\n|//|\??[a-z]++=[\w\0])|[^&]*+")
# Such as `accesstoken`, `sshkey` or `sig`.
_SECRET_NAME = re.compile(
    r"(?:token|secret|password|passwd|passphrase|signature|credentials?"
    r"|(?:ssh|api|access|secret|private|account|subscription)key(?:id)?)$"
    r"|^(?:sig|pass|pwd|auth|authorization|jwt|pat|sas)$"
)
_SOMETIMES_SECRET_NAME = re.compile(r"key$|^code$")
# Such as `env/prod.tfstate` or `42`.
_PATH = re.compile(r"[\w\0-]*+(?:[./][\w\0-]*+)++|\d{1,4}")
# The parameters that say what to download, and the values that read as words, numbers or dates.
_SELECTOR = re.compile(
    r"(?:ref|depth|archive|version|checksum|tag|digest|region|profile|sha|id|path|name|file|branch"
    r"|algorithm|at|generation|rev|commit)$"
)
# Such as `main`, `v1.2` or `2024-01-31`.
_PLAIN = re.compile(r"(?:[a-z]{1,12}+(?!\w)|v?\d[\dTZ]{0,15}+(?!\w)|%[\dA-F]{2}|[\W_])*+")
_WORD = re.compile(r'[^\s"\0]++')


def mask_secrets(text: str) -> str:
    """Hide the secrets of a source. An interpolation in a secret's place is left as it is."""
    text = mask_tokens(text)
    if "@" not in text and "=" not in text:
        return text
    return _mask_remembered(text) if len(text) <= _LONGEST_REMEMBERED else _mask_url(text)


def _mask_url(text: str) -> str:
    text = _INTERPOLATION.sub(lambda match: "${" + mask_secrets(match[1]) + "}", text)
    text = _mask(_mask(text, _source_logins), _source_parameters)
    return _mask(text, _unknown_parameters, OMITTED) if "?" in text else text


_mask_remembered = lru_cache(maxsize=4096)(_mask_url)


def mask_tokens(text: str) -> str:
    """Mask each quoted string that is a token of a known form."""
    return _QUOTED_TOKEN.sub(MASK, text) if '"' in text else text


def secret_spans(url: str) -> Iterator[_Span]:
    """Find the secrets in one string, in which `UNKNOWN_TEXT` stands for what is unknown."""
    if "@" in url or "=" in url:
        for start, end in (*_source_logins(url), *_source_parameters(url)):
            if _is_literal(url[start:end]):
                yield start, end


def secrets_in_urls(text: str) -> Iterator[str]:
    """Find them in free text. There `a:b@c` is too common to count without a scheme."""
    for word in _WORD.findall(text) if "@" in text or "=" in text else ():
        found = []
        if "@" in word:
            found += [word[start:end] for start, end in _userinfo_secrets(word, _SCHEME_END)]
        if "=" in word:
            found += [word[start:end].partition("'")[0] for start, end in _query_secrets(word)]
        yield from filter(_is_literal, found)


def _mask(text: str, find: _Finder, mask: str = MASK) -> str:
    # An interpolation's own punctuation must not split a URL.
    shadow = _INTERPOLATION.sub(lambda match: UNKNOWN_TEXT * len(match[0]), text)
    kept, position = [], 0
    for offset, piece in _branches(shadow) if "%{" in shadow else _pieces(shadow):
        for start, end in find(piece):
            if _is_literal(piece[start:end]):
                kept.append(text[position : offset + start])
                position = offset + end
    return mask.join([*kept, text[position:]])


def _branches(text: str) -> Iterator[tuple[int, str]]:
    """The text on the two sides of a directive may never meet."""
    start, before = 0, ""
    for stop, after in [*(found.span() for found in _DIRECTIVE.finditer(text)), (len(text), 0)]:
        for offset, piece in _pieces(before + text[start:stop]):
            yield start - len(before) + offset, piece
        start, before = after, UNKNOWN_TEXT


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """A quote ends a URL in an expression, but is just an odd character in a plain source."""
    before, quote, _ = text.partition('"')
    if quote and ":" not in before.replace(" : ", ""):
        yield from ((match.start(), match[0]) for match in _STRING_PIECE.finditer(text))
    else:
        yield 0, text


def _is_literal(value: str) -> bool:
    if UNKNOWN_TEXT in value:
        return any(character.isalnum() for character in value)
    return value not in ("", _PUBLIC_PASSWORD) and not FORMAT_VERB.fullmatch(value)


def _source_logins(text: str) -> Iterator[_Span]:
    found = list(_userinfo_secrets(text, _URL_START))
    if not (found or _WHOLE_SCHEME.search(text)) and (stray := _STRAY_START.search(text)):
        shift = stray.end() - len("://")
        spans = _userinfo_secrets(f"://{text[stray.end() :]}", _SCHEME_END)
        found = [(start + shift, end + shift) for start, end in spans]
    return iter(found)


def _userinfo_secrets(text: str, url_start: re.Pattern[str]) -> Iterator[_Span]:
    starts = list(url_start.finditer(text))
    ends = [*(match.start() for match in starts[1:]), len(text)]
    for match, end in zip(starts, ends, strict=False):
        start = match.end()
        url = text[start:end]
        scheme = text[max(match.start() - 32, 0) : match.start()]
        user, colon, password = url[: _userinfo_length(url, scheme)].partition(":")
        over_ssh = scheme.endswith("ssh") or match[0] != "://"
        # Azure DevOps puts the organization, whatever it looks like, in the user's place.
        is_name = over_ssh or f"/{user}/" in url
        if _TOKEN_PREFIX.match(user) or (not is_name and _is_token(user)):
            yield start, start + len(user)
        if colon:
            start += len(user) + 1
            yield start, start + len(password)


def _userinfo_length(url: str, scheme: str) -> int:
    """Where `user:password` ends in what follows a scheme, though the password holds `@/?#`."""
    authority = url[: _end_of(_AUTHORITY, url, 0)]
    by_the_rules = max(authority.rfind("@"), 0)
    user, colon, after = authority.partition(":")
    if not colon or user.startswith("["):
        return by_the_rules
    before_host = max((match.start() for match in _AT_HOST.finditer(url)), default=0)
    if before_host > len(user) or "@" in after:
        return max(before_host, by_the_rules)
    if (found := _PORT_OR_PASSWORD.match(url)) and (
        "/" not in found[1] or found[2] or _DATA_STORE.search(scheme)
    ):
        return found.end(1)
    is_host = _PORT.fullmatch(after) or any(mark in user for mark in (".", "@", " ", UNKNOWN_TEXT))
    return by_the_rules if is_host else max(url.find("@"), 0)


def _is_token(user: str) -> bool:
    runs = _SHORT_RUN.findall(user) if _DASHED_TOKEN.fullmatch(user) else []
    is_mixed = any(not (run.isdigit() or _LETTERS_THEN_DIGITS.fullmatch(run)) for run in runs)
    return is_mixed or _looks_random(user)


def _looks_random(text: str) -> bool:
    return any(not _LETTERS_THEN_DIGITS.fullmatch(run) for run in _LONG_RUN.findall(text))


def _query_secrets(text: str, *, is_source: bool = False) -> Iterator[_Span]:
    """A `key` may also name a file. Outside a source, it may name anything."""
    position = 0
    while match := _PARAMETER.search(text, position):
        position = start = match.end()
        is_secret = _SECRET_NAME.search(name := _bare_name(match[1]))
        if is_secret or _SOMETIMES_SECRET_NAME.search(name):
            position = _end_of(_VALUE, text, start)
            value = text[start:position]
            if is_secret or not (_is_path(value) or (not is_source and _PLAIN.fullmatch(value))):
                yield start, position


def _source_parameters(text: str) -> Iterator[_Span]:
    return _query_secrets(text, is_source=True)


def _unknown_parameters(text: str) -> Iterator[_Span]:
    """A server may take its token under any name."""
    position = text.find("?")
    while position >= 0 and (match := _PARAMETER.search(text, position)):
        position = _end_of(_VALUE, text, match.end())
        value = text[match.end() : position]
        is_plain = _PLAIN.fullmatch(value) or UNKNOWN_TEXT in value or value == OMITTED
        if not (is_plain or _SELECTOR.search(_bare_name(match[1])) or _is_path(value)):
            yield match.end(), position


def _is_path(value: str) -> bool:
    return _PATH.fullmatch(value) is not None and not _looks_random(value)


def _bare_name(parameter: str) -> str:
    return re.sub(r"[_.-]", "", unquote(parameter).lower())


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start
