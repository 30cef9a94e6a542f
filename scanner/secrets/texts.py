"""Find credentials in free text: private keys, URLs, scripts, YAML and connection strings."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from scanner.secrets.names import is_credential, may_name_one
from scanner.secrets.urls import secrets_in_urls

_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File|openssh-key-v1|AGE-SECRET-KEY-1"
)
# Logins and tokens that stand outside a URL's user and query.
# Such as `app:PASSWORD@tcp(`, `hooks.slack.com/services/TOKEN` or `curl -u app:PASSWORD`.
_LOGIN = re.compile(
    r"(?<![^\s\"'=])[\w.-]++:([^\s@:]++)@(?:tcp|unix)\("
    r"|(?:hooks\.slack\.com/services|discord\.com/api/webhooks/\d++)/([\w/-]++)"
    r"|\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =][\"']?[^\s:]{0,200}+:([^\s\"']++)"
)
# Such as `"a b"`, `'a b'` or `a`.
_VALUE = r"""(?:"([^"\n]{0,512}+)"|'([^'\n]{0,512}+)'|["']?([^\s"';&,<\0]{1,512}+))"""
# Each gives a name, and leaves the match where its value starts.
# By line: `a = `, `"a": ` or `a: `; `--a `; `<a>`; `ENV A `; `configure set a `; `${A:-`;
# `-H "A: `; and `a:` with its value on the next line.
_NAMED = re.compile(
    r"(?<![\w.-])([\w.-]++)"
    r"""(?:["']?\]?[ \t]*+(?:=>|:=|=(?!=))[ \t]*+|["'][ \t]*+:\s*+|:[ \t]++|:(?=["']))"""
    r"|(?<![\w-])(--[\w-]++)[ \t]++(?!-)"
    r"|<([\w.-]++)>"
    r"|\bENV[ \t]++(\w++)[ \t]++"
    r"|\bconfigure set ([\w.]++) "
    r"|\$\{(\w++):[-=]"
    r"""|(?:-H|--header) ["']?([\w-]++):[ \t]*+"""
    r"|(?<![\w.-])([\w.-]++):\r?\n[ \t]++(?=\w[^\s:]*+(?:[\r\n]|$))"
)
# `name:value` is also an ARN, an image, a mount or a .NET setting, so few names and values count.
_BARE = re.compile(r"(?<![\w.:/@\\-])(?<!\$\{)([\w.]++):(?![:/\\])(?=[^\s\w]{0,8}+\w)")
# Such as `password`, `api_key` or `ci_token`.
_BARE_NAME = re.compile(
    r"(?i)(?:pass(?:word|wd|phrase)|(?:api|access|secret)_?key|_token|_secret|clientsecret)$"
)
# What follows a whole word, such as `",` or `;next=`.
_END = r"""(?=[,;.)\]}]*+(?:[\s"'`<\0]|\\["n]|$)|[,;][\w./-]++[:=])"""
# Such as `alpine3.19` or `2`.
_VARIANT = r"(?:[a-z]++\d{0,4}+|\d++)(?:\.\d++)*+"
# Such as `latest`, `v2` or `1.4.2-alpine3.19`.
_IMAGE_TAG = re.compile(
    rf"(?:latest|v\d++|v?\d++\.\d++)(?:\.\d++)*+(?:[-_.]{_VARIANT})*+(?:@sha256:[\da-f]++)?{_END}"
)
# Such as `Database.Password:Rotation:Enabled`.
_SETTING_PATH = re.compile(rf"[A-Z][a-z][\w.]*+(?::(?:[A-Z][a-z]++)++)++(?:{_END}|(?==\w))")
# In a query, and before another name, `&&` or an entity, `&` ends a value that is empty.
# This matches `password=&x1y2`.
_AMPERSAND_FIRST = re.compile(
    r"""(?<![\w.?&;-])([\w.-]++)=(&(?!&|(?:quot|apos|amp|lt|#\w++);)[^\s"'=\0]{1,512}+)(?!=)"""
)
# Such as `name: DB_PASSWORD, value: `.
_PAIR = re.compile(
    r"""(?i)(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)["']?[\s,;]++"""
    r"""["']?\w{0,12}?value["']?[ \t]*+[:=][ \t]*+"""
)
# Such as `value: x1y2, name: DB_PASSWORD`.
_REVERSED_PAIR = re.compile(
    rf"""(?i)value["']?[ \t]*+[:=][ \t]*+{_VALUE}[\s,;]++"""
    r"""["']?\w{0,12}?(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)"""
)
# The `&db ` of `password: &db x1y2`.
_YAML_ANCHOR = r"(?<=[ \t])&[\w-]++[ \t]++"
# Such as `x1y2`, `&db x1y2`, `|- x1y2` or `Bearer x1y2`.
_VALUE_AT = re.compile(rf"(?:{_YAML_ANCHOR})?(?:[|>][+-]?\s++|(?i:bearer|basic|token) )?{_VALUE}")
# What stands for a credential that is kept elsewhere, or only switches one on.
# Such as `${A}`, `$(cat a)`, `$TOKEN`, `{{ a }}` or `true`.
_NO_SECRET = re.compile(
    r"\$[({]|\$[A-Z_]+$|`[a-z]+(?: |$)|\{\{|[\[{}]$|(?i:true|false|null|none)\}*$|$"
)
# The name of an AWS or a Google Cloud resource, such as the secret or key that holds a credential.
_REFERENCE = re.compile(r"arn:|projects/[^/\s]++/[a-z]\w++/")
_SETTING = re.compile(
    r"(?i:none|true|false|(?:en|dis)abled|required|optional|(?:second|minute|hour|day)s)"
    r"|AWS_IAM|IAM|CUSTOM|JWT|COGNITO_USER_POOLS"
)


def has_private_key(text: str) -> bool:
    return _PRIVATE_KEY.search(text) is not None


def url_passwords(text: str) -> Iterator[str]:
    yield from filterfalse(is_placeholder, secrets_in_urls(text))
    if "@" in text or "hooks" in text or "curl" in text:
        logins = (found[found.lastindex or 0] for found in _LOGIN.finditer(text))
        yield from filterfalse(is_placeholder, logins)


def named_credentials(text: str) -> Iterator[str]:
    """Give each value that the text assigns to a name like a credential's."""
    if not ("=" in text or ":" in text or " " in text or "<" in text) or not may_name_one(text):
        return
    values = [
        _VALUE_AT.match(text, found.end())
        for pattern in (_NAMED, _PAIR)
        for found in pattern.finditer(text)
        if is_credential(found[found.lastindex or 0])
    ]
    values += [
        _VALUE_AT.match(text, found.end())
        for found in _BARE.finditer(text)
        if _BARE_NAME.search(found[1])
        and is_credential(found[1])
        and not _IMAGE_TAG.match(text, found.end())
        and not _SETTING_PATH.match(text, found.start())
    ]
    values += [found for found in _REVERSED_PAIR.finditer(text) if is_credential(found[4])]
    for found in filter(None, values):
        value = found[1] or found[2] or found[3] or ""
        if not is_placeholder(value):
            yield value
    if "=&" in text:
        yield from (value for name, value in _AMPERSAND_FIRST.findall(text) if is_credential(name))


def is_setting(value: str) -> bool:
    """Whether it says how to log in, as in `authorization = "NONE"`."""
    return _SETTING.fullmatch(value) is not None


def is_placeholder(value: str) -> bool:
    return _NO_SECRET.match(value) is not None or is_reference(value)


def is_reference(value: str) -> bool:
    return _REFERENCE.match(value) is not None
