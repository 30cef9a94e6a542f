"""Find credentials in free text: private keys, URLs, scripts, YAML and connection strings."""

import re
from collections.abc import Iterator

from scanner.secrets.names import is_credential, may_name_one

_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File|openssh-key-v1|AGE-SECRET-KEY-1"
)
_URL_PASSWORD = re.compile(
    r"://[^\s/:?#\"']*+:(?!\d{1,5}[/?#\"',])((?:(?!://)[^\s@\"])++)@"
    r"|https?://([\w-]{20,}+)@"
    r"|(?<![^\s\"'=])[\w.-]++:([^\s@:]++)@(?:tcp|unix)\("
    r"|[?&](?i:sig|x-amz-signature|x-goog-signature)=([^\s&\"']++)"
    r"|(?:hooks\.slack\.com/services|discord\.com/api/webhooks/\d++)/([\w/-]++)"
    r"|\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =][\"']?[^\s:]{0,200}+:([^\s\"']++)"
)
# `user:123/x@host` is also a host, a port and a path. With a dot or a `=` it is surely that.
_PORT_OR_PASSWORD = re.compile(
    r"://[^\s/:?#@.\"']*+:(\d{1,5}+[/?#](?:(?!://)[^\s@=\"'])*+)@[\w.-]++(:\d{1,5}+(?!\w))?"
)
_DATA_STORE = re.compile(
    r"(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|mongodb|rediss?|amqps?)(?:\+\w++)?$"
)
_VALUE = r"""(?:"([^"\n]{0,512}+)"|'([^'\n]{0,512}+)'|["']?([^\s"';&,<\0]{1,512}+))"""
# Each gives a name, and leaves the match where its value starts.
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
_BARE_NAME = re.compile(
    r"(?i)(?:pass(?:word|wd|phrase)|(?:api|access|secret)_?key|_token|_secret|clientsecret)$"
)
_END = r"""(?=[,;.)\]}]*+(?:[\s"'`<\0]|\\["n]|$)|[,;][\w./-]++[:=])"""
_VARIANT = r"(?:[a-z]++\d{0,4}+|\d++)(?:\.\d++)*+"
_IMAGE_TAG = re.compile(
    rf"(?:latest|v\d++|v?\d++\.\d++)(?:\.\d++)*+(?:[-_.]{_VARIANT})*+(?:@sha256:[\da-f]++)?{_END}"
)
_SETTING_PATH = re.compile(rf"[A-Z][a-z][\w.]*+(?::(?:[A-Z][a-z]++)++)++(?:{_END}|(?==\w))")
# In a query, and before another name, `&&` or an entity, `&` ends a value that is empty.
_AMPERSAND_FIRST = re.compile(
    r"""(?<![\w.?&;-])([\w.-]++)=(&(?!&|(?:quot|apos|amp|lt|#\w++);)[^\s"'=\0]{1,512}+)(?!=)"""
)
_PAIR = re.compile(
    r"""(?i)(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)["']?[\s,;]++"""
    r"""["']?\w{0,12}?value["']?[ \t]*+[:=][ \t]*+"""
)
_REVERSED_PAIR = re.compile(
    rf"""(?i)value["']?[ \t]*+[:=][ \t]*+{_VALUE}[\s,;]++"""
    r"""["']?\w{0,12}?(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)"""
)
_YAML_ANCHOR = r"(?<=[ \t])&[\w-]++[ \t]++"
_VALUE_AT = re.compile(rf"(?:{_YAML_ANCHOR})?(?:[|>][+-]?\s++|(?i:bearer|basic|token) )?{_VALUE}")
# What stands for a credential that is kept elsewhere, or only switches one on.
_NO_SECRET = re.compile(
    r"\$[({]|\$[A-Z_]+$|`[a-z]+(?: |$)|\{\{|[\[{}]$|(?i:true|false|null|none)\}*$|$"
)
# The name of an AWS or a Google Cloud resource, such as the secret or key that holds a credential.
_REFERENCE = re.compile(r"arn:|projects/[^/\s]++/[a-z]\w++/")


def has_private_key(text: str) -> bool:
    return _PRIVATE_KEY.search(text) is not None


def url_passwords(text: str) -> Iterator[str]:
    if ":" not in text and "=" not in text and "hooks" not in text:
        return
    for found in _URL_PASSWORD.finditer(text):
        password = found[found.lastindex or 0]
        if not is_placeholder(password):
            yield password
    for found in _PORT_OR_PASSWORD.finditer(text):
        password, has_own_port, at = found[1], found[2], found.start()
        if "/" not in password or has_own_port or _DATA_STORE.search(text, max(at - 32, 0), at):
            yield password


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


def is_placeholder(value: str) -> bool:
    return _NO_SECRET.match(value) is not None or is_reference(value)


def is_reference(value: str) -> bool:
    return _REFERENCE.match(value) is not None
