"""Find what may be a password in a command, a statement or a login, where no `=` names it.

Every program has its own syntax, so these rules are wide. What they find hides the text that holds
it. It says too little to hide that word everywhere else, unless it looks like a password.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from scanner.secrets.names import credential_positions, is_credential
from scanner.secrets.outlines import nested_values
from scanner.secrets.shapes import looks_generated, looks_like_password
from scanner.secrets.texts import is_placeholder

# Such as `"a b"`, or SQL Server's `N'a b'`.
_QUOTED = r"""N?"([^"\n]{1,512}+)"|N?'([^'\n]{1,512}+)'"""
# The same, or a bare word.
_ARGUMENT = rf"""(?:{_QUOTED}|([^\s"';|&<>)\0]{{1,512}}+))"""
_CONTINUED = re.compile(r"\\\r?\n")
_WORD = re.compile(r"""[^\s"'`,;=(){}\[\]<>|\0]++""")
# A line is examined only if it has one of these.
_ABOUT_LOGINS = re.compile(
    r"pass|pwd|secret|token|cred|auth|log[io]n|user|bearer|basic|identified|cookie|hook|licen[cs]e"
    r"|key|secure|sql|jdbc|oracle|maria|mongo|redis|ldap"
)
# Such as `--password x1y2` or `IDENTIFIED BY 'x1y2'`.
_AFTER_NAME = re.compile(
    r"(?<![\w./@$-])(?<!\w:)(-{0,2}+[A-Za-z_][\w.-]*+)(?=(?:[ \t]++(?i:by|is|to|as))?(?:[ \t]++|\()"
    rf"{_ARGUMENT})"
)
# Such as `("password", "x1y2"`.
_FIRST_ARGUMENT = re.compile(rf"""\(["']([\w.-]++)["'],[ \t]*+(?:{_QUOTED})()""")
_OTHER_NAMES = re.compile(r"(?i)identified|basic|-*(?:requirepass|masterauth)|\S*securestring")
# Such as `-px1y2`, `-a x1y2` or `-u app:x1y2`.
_SHORT_FLAG = re.compile(
    rf"(?<!\S)-(?:[pPaw](?:=|[ \t]*+)|[uU][ \t]*+[\"']?[\w.@-]*+[:%])(?=({_ARGUMENT}))"
)
# These take a password after a short flag. For most others `-p` is a port, a path or a switch.
_CLIENT = re.compile(
    r"sql|maria|mongo|redis|ldap|login|sshpass|curl|smbclient|mosquitto|influx|bcp"
)
# These are given nothing but a login, so there is no telling which word is the password.
# Examples are `chpasswd`, `htpasswd -b` and `--password-stdin`.
_SETTER = re.compile(
    r"(?i)\b(?:chpasswd|htpasswd -\w*b|smbpasswd|net user \S++ [^/\s]|add_user|change_password)"
    r"|--password-stdin|--from-literal|-pass(?:in|out)? pass:|vault login [^-]"
    r"|passwd --stdin|identified with \w++ (?:by|as)|sqladmin .{0,200} password "
)
# Such as ` $TOKEN`, `cat ` or `< /run/token`.
_FROM_ELSEWHERE = re.compile(r"""[\s:"']\$[({A-Za-z_]|get-login-password|\bcat |< *+/""")
# Such as `app:x1y2@db:5432`, or Oracle's `app/x1y2@db`.
_LOGIN = re.compile(
    r"(?<![\w.@-])(?<![^/]/)([\w.-]++)([:/])(?!\d*+[/?])([^\s@:]{1,200}+)@([\w(/][^\s\"']{0,200}+)"
)
# Such as `db:5432` or `db/app`.
_SERVER = re.compile(r"[\w.-]++(?::\d{2,5}+(?!\w)|/\w)")
_PRINCIPALS = ("mailto", "user", "group", "serviceAccount")
_ORACLE = re.compile(r"jdbc:|oracle|sqlplus|(?:exp|imp)dp|rman |connect ")
# What follows the `@` of an image or an action, such as `sha256:` or `v1.2`.
_NO_HOST = re.compile(r"sha\d++:|v?\d++\.\d++(?:\.\d++)?(?![.\d])")
# Such as `/etc`, `./a`, `8080:80/tcp`, `https://` or `C:\`.
_PATH_OR_NUMBER = re.compile(r"[/~$%-]|\.\.?(?:/|$)|[\d.:]++(?:/\w++)?$|\w++://|[A-Z]:\\")
# Seven characters or more with a digit, such as `hunter22`.
_HAS_NUMBER = re.compile(r"(?=[^\d:/]*+\d)[^:/]{7,}+$")
_URL_USER = re.compile(r"https?://([\w-]++)@")
_BEARER = re.compile(r"Bearer (?![Tt]oken|[Aa]uth)\S++")
_STATEMENT = re.compile(r"(?i)\b(?:create|alter|grant) ")
_WEBHOOK = re.compile(r"hook|/bot|/integration/|/triggers/")
_PUBLIC = re.compile(r"ssh-(?:rsa|ed25519|dss) |ecdsa-sha2-|keyserver|recv-key")


def possible_passwords(text: str) -> Iterator[str]:
    if not (" " in text or "@" in text or "://" in text):
        return
    for value in nested_values(text):
        if _may_be_password(value) and not _is_elsewhere(value):
            yield value
    for line in _CONTINUED.sub(" ", text).splitlines():
        lower = line.lower()
        if "@" in line:
            yield from _logins(line, lower)
        if " -" in line:
            yield from _after_flags(line, is_client=_CLIENT.search(lower) is not None)
        if _ABOUT_LOGINS.search(lower):
            yield from _in_command(line)


def secret_positions(items: list[Any]) -> set[int]:
    """Give the items that others name as credentials, or that are passwords in a command."""
    found = set(passwords_in_arguments(items))
    if not found:
        return credential_positions(items)
    return credential_positions(items) | {
        at for at, item in enumerate(items) if not found.isdisjoint(_readings_of(item))
    }


def passwords_in_arguments(items: list[Any]) -> Iterable[str]:
    """A container's command is a list of words."""
    line = " ".join([item for item in items if isinstance(item, str) and " " not in item])
    has_flag = line.startswith("-") or " -" in line
    return possible_passwords(line) if has_flag else ()


def _readings_of(item: Any) -> Iterator[str]:
    """An argument may be the password, or start with a flag or a user's name."""
    if isinstance(item, str):
        for word in (item, item[2:], re.split("[:%=]", item, maxsplit=1)[-1]):
            yield from (word, *_WORD.findall(word), re.split("[;|&<>)\"']", word, maxsplit=1)[0])


def _logins(line: str, lower: str) -> Iterator[str]:
    """`user:a@example.com` and `owner/repo@main` have the same form, so it takes one more sign."""
    is_oracle = _ORACLE.search(lower) is not None
    yield from filter(looks_generated, _URL_USER.findall(line))
    for user, mark, password, host in _LOGIN.findall(line):
        is_server = is_oracle or (mark == ":" and _SERVER.match(host))
        is_odd = "/" not in password and user not in _PRINCIPALS and looks_like_password(password)
        if (is_server or is_odd) and not (_NO_HOST.match(host) or is_placeholder(password)):
            yield password


def _in_command(line: str) -> Iterator[str]:
    if " " in line:
        yield from _after_names(line)
    if _SETTER.search(line) and not _FROM_ELSEWHERE.search(line):
        yield line
    if not _PUBLIC.search(line):
        yield from _generated_words(line)


def _after_names(line: str) -> Iterator[str]:
    """In `PASSWORD 'x'` and `requirepass x1`, quotes or a digit tell a value from prose."""
    keywords = _keywords(line)
    for name, double, single, bare in _AFTER_NAME.findall(line) + _FIRST_ARGUMENT.findall(line):
        if not (_OTHER_NAMES.fullmatch(name) or is_credential(name)):
            continue
        value = double or single or bare
        is_syntax = name.startswith("-") or name.lower() in keywords
        is_prose = bare and not (is_syntax or _may_be_password(bare))
        if not (is_prose or is_placeholder(value) or (bare and _PATH_OR_NUMBER.match(bare))):
            yield value


def _may_be_password(word: str) -> bool:
    return looks_generated(word) or _HAS_NUMBER.match(word) is not None


def _keywords(line: str) -> set[str]:
    """Give the names that can't be prose on this line, after which any word is the password."""
    keywords = {"requirepass", "masterauth"}
    if _STATEMENT.search(line):
        keywords.add("identified")
    if line.lstrip().startswith("machine "):
        keywords.add("password")
    if _BEARER.fullmatch(line):
        keywords.add("bearer")
    return keywords


def _after_flags(line: str, *, is_client: bool) -> Iterator[str]:
    for found in _SHORT_FLAG.finditer(line):
        value = found[2] or found[3] or found[4]
        if (is_client or looks_like_password(value)) and not _is_elsewhere(value):
            yield value


def _generated_words(line: str) -> Iterator[str]:
    """On a line about logins, any word that looks generated may be the password."""
    for word in _WORD.findall(line):
        if "://" in word:
            if _WEBHOOK.search(word):
                yield from filter(looks_generated, word.split("/")[3:])
        elif " " in line and looks_like_password(word) and not _is_elsewhere(word):
            yield word


def _is_elsewhere(word: str) -> bool:
    return _PATH_OR_NUMBER.match(word) is not None or is_placeholder(word)
