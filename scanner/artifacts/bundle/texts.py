"""Find credentials in free text: private keys, URLs, scripts, YAML and connection strings."""

import re
from collections.abc import Iterator

from scanner.artifacts.bundle.names import is_credential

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
_PAIR = re.compile(
    r"""(?i)(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)["']?[\s,;]++"""
    r"""["']?\w{0,12}?value["']?[ \t]*+[:=][ \t]*+"""
)
_REVERSED_PAIR = re.compile(
    rf"""(?i)value["']?[ \t]*+[:=][ \t]*+{_VALUE}[\s,;]++"""
    r"""["']?\w{0,12}?(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?([\w./-]{1,200}+)"""
)
_VALUE_AT = re.compile(rf"(?:[|>][+-]?\s++|(?i:bearer|basic|token) )?{_VALUE}")
# What stands for a credential that is kept elsewhere, or only switches one on.
_NO_SECRET = re.compile(
    r"\$[({]|\$[A-Z_]+$|`[a-z]+(?: |$)|\{\{|[\[{}]$|arn:|(?i:true|false|null|none)\}*$|$"
)


def has_private_key(text: str) -> bool:
    return _PRIVATE_KEY.search(text) is not None


def url_passwords(text: str) -> Iterator[str]:
    for found in _URL_PASSWORD.finditer(text):
        password = found[found.lastindex or 0]
        if not is_placeholder(password):
            yield password


def named_credentials(text: str) -> Iterator[str]:
    """Give each value that the text assigns to a name like a credential's."""
    if not ("=" in text or ":" in text or " " in text or "<" in text):
        return
    values = [
        _VALUE_AT.match(text, found.end())
        for pattern in (_NAMED, _PAIR)
        for found in pattern.finditer(text)
        if is_credential(found[found.lastindex or 0])
    ]
    values += [found for found in _REVERSED_PAIR.finditer(text) if is_credential(found[4])]
    for found in filter(None, values):
        value = found[1] or found[2] or found[3] or ""
        if not is_placeholder(value):
            yield value


def is_placeholder(value: str) -> bool:
    return _NO_SECRET.match(value) is not None
