"""Tell from a name whether its value is a credential."""

import re
from functools import lru_cache
from typing import Any

from scanner.secrets.shapes import looks_generated

# `DBPassword_file` has `DB`, `Password` and `file`.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_KEY_KINDS = (
    "access|account|admin|api|app|application|auth|client|consumer|customer|deploy|encryption|hmac"
    "|integration|licence|license|master|primary|priv|private|routing|secondary|secret|service"
    "|session|shared|sign|signing|storage|subscription|tls"
)
# Matched in a name without its separators, so that PGPASSWORD and apikey are found.
_CREDENTIAL = re.compile(
    rf"pass(?:word|wd|phrase|code)s?|(?:{_KEY_KINDS})keys?|secrets?(?!manager|smanager|ar)"
    r"|token(?!i[sz])s?|credentials?|connectionstrings?|kube(?:admin)?config|keymaterial"
    r"|(?:db|pg|sql|root|admin|user|smtp|mail|redis|store|key)(?:pass|pwd)$"
)
# These are parts of harmless words too, as in bypass and author.
_LAST_WORDS = frozenset(
    {"pass", "pwd", "pw", "psk", "pat", "creds", "auth", "authorization", "bearer", "jwt", "dsn"}
)
# A credential's name has one of these in it.
_STEMS = re.compile(r"pa[st]|key|secret|token|cred|connection|kube|pw|psk|auth|bearer|jwt|dsn")
_STAGES = frozenset({"prod", "production", "staging", "stage", "dev", "test", "qa", "old", "new"})
# An environment variable such as STRIPE_KEY holds a credential, unless it is another kind of key.
_VARIABLE_KEY = re.compile(r"[A-Z][A-Z0-9_]*_KEY")
_OTHER_KEYS = re.compile(
    r"partition|sort|hash|range|row|foreign|index|public|pub|publishable|kms|s|object|file|bucket"
    r"|state|cache|tag|label|project|config"
)
# A name that ends in one of these says something about a credential, and doesn't hold it.
_ABOUT = re.compile(
    r"(?:ids?|arns?|names?|length|ttl|types?|versions?|paths?|file|filename|ur[il]s?|endpoint"
    r"|enabled|required|policy|count|age|days|hours|minutes|seconds|duration|validity|units"
    r"|expiry|expiration|timeout|lifetime|period|date|time|prefix|refs?|reference|selector|source"
    r"|provider|mode|method|format|algorithm|size|status|usage|spec|stages?|description|issuer"
    r"|audience|scopes?|namespace|region|project|location|fingerprint|prevention|rotation|rules"
    r"|identifier|alias|header|limit|specification|username|user|engine|port|host|scheme|parameter"
    r"|stdin)$"
)
# Settings and references whose names happen to end like a credential's.
# Examples are `http_tokens` and `kms_master_key`.
_HARMLESS = re.compile(
    r"^https?tokens$|kms(?:master|encryption)?key|^imagepullsecrets$|existingsecret$"
    r"|max(?:input|output)?tokens$|^(?:creation|idempotency)token$|^tokenactionsgithubusercontent"
)
# Such as `name`, `parameterkey` or `env`.
_PAIR_NAMES = re.compile(r"(?:name|key)$|^(?:k|n|env|var|variable|header|field|setting|path)$")
# Such as `value`, `parametervalue` or `data`, but not `valuefrom`.
_PAIR_VALUES = re.compile(r"values?$|^(?:v|val|data|content|text|default)$|^value(?!from|type)")
_CONTENTS = re.compile(rf"{_PAIR_VALUES.pattern}|^(?:binarydata|datajson)")
# The types of a CodeBuild variable whose value only says where the credential is kept.
_STORES = ("PARAMETER_STORE", "SECRETS_MANAGER")
MANIFEST_CONTENTS = ("data", "stringData")
_SECRET_TYPES = ("SecureString", "secret_text", "SECRET", "secret")
_SWITCHES = ("sensitive", "secret", "is_secret", "masked", "secured", "write_only")
# Such as `set_sensitive` or `plaintext`.
_KEPT_SECRET = re.compile(
    r"(?:^|_)sensitive(?:_|$)|^(?:secure_environment_variables|protected_settings|plaintext)$"
)
_WEAK_WORDS = frozenset({"key", "keys", "salt", "seed", "license", "licence", "sas", "signature"})
_ONE_WORD = re.compile(r"[^\s.:]{8,}+")
_FLAG = re.compile(r"--?[\w-]+")


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=1 << 16)
def _letters(name: str) -> str:
    return "".join(_words(name))


@lru_cache(maxsize=1 << 16)
def is_credential(name: str) -> bool:
    words = _words(name) if may_name_one(name) else []
    if not words or _HARMLESS.search(letters := "".join(words)):
        return False
    if words[-1] in _LAST_WORDS or (words[-1] in _STAGES and _LAST_WORDS & set(words[-2:])):
        return True
    if _VARIABLE_KEY.fullmatch(name) and not _OTHER_KEYS.fullmatch(words[-2]):
        return True
    found = list(_CREDENTIAL.finditer(letters))
    if not found:
        return False
    rest = letters[found[-1].end() :]
    # "valid" and "prod_android" end in "id" too, so it must be all that follows, or a word.
    return not (_ABOUT.fullmatch(rest) or (rest and _ABOUT.fullmatch(words[-1])))


def may_name_one(text: str) -> bool:
    """A quick test of a whole text, which rules out most."""
    return _STEMS.search(text.lower()) is not None


@lru_cache(maxsize=1 << 16)
def is_description(name: str) -> bool:
    """Whether a part of a credential block only describes it, as `name` and `secret_arn` do."""
    words = _words(name)
    return bool(words and (words[-1] == "from" or _ABOUT.fullmatch(words[-1])))


def credential_keys(members: dict[str, Any]) -> set[str]:
    """Give the keys named like credentials, and the value of a name/value pair that is."""
    keys, is_pair = set(), False
    for key in filter(may_tell, members):
        value = members[key]
        if is_credential(key) or (_may_be_credential(key) and _is_token(value)):
            keys.add(key)
        if isinstance(value, str) and _names_a_pair(key) and is_credential(value):
            is_pair = True
    if is_pair and members.get("type") not in _STORES:
        keys.update(key for key in members if _PAIR_VALUES.search(_letters(key)))
    return keys


@lru_cache(maxsize=1 << 16)
def may_tell(key: str) -> bool:
    """Whether a key can say that a value is a credential. One look-up rules out most."""
    return is_credential(key) or _may_be_credential(key) or _names_a_pair(key)


@lru_cache(maxsize=1 << 16)
def _may_be_credential(name: str) -> bool:
    """Under a name such as `datadog_key`, it depends on the value."""
    *before, last = _words(name) or [""]
    return last in _WEAK_WORDS and not any(map(_OTHER_KEYS.fullmatch, before))


def _is_token(value: Any) -> bool:
    return isinstance(value, str) and bool(_ONE_WORD.fullmatch(value)) and looks_generated(value)


def flagged_keys(members: dict[str, Any]) -> set[str]:
    """Give what a manifest's `kind`, a parameter's `type` or a variable's switch calls secret."""
    if members.get("kind") == "Secret":
        return members.keys() & MANIFEST_CONTENTS
    is_flagged = "value" in members and (
        members.get("type") in _SECRET_TYPES or any(members.get(key) is True for key in _SWITCHES)
    )
    return {"value"} if is_flagged else set()


def only_mentions_credential(name: str) -> bool:
    """A map called `token_usage_above_half_alarm` is about something else."""
    return is_credential(name) and not may_name_one("".join(_words(name)[-3:]))


def content_keys(resource_type: str, arguments: dict[str, Any]) -> set[str]:
    """Give the arguments that hold what a type such as `azurerm_key_vault_secret` keeps."""
    keys = set(filter(_is_kept_secret, arguments))
    if is_credential(resource_type):
        keys.update(key for key in arguments if _CONTENTS.search(_letters(key)))
    return keys


@lru_cache(maxsize=1 << 16)
def _is_kept_secret(key: str) -> bool:
    return _KEPT_SECRET.search(key) is not None


@lru_cache(maxsize=1 << 16)
def _names_a_pair(key: str) -> bool:
    return _PAIR_NAMES.search(_letters(key)) is not None


def credential_positions(items: list[Any]) -> set[int]:
    """Give the items that another item names as credentials."""
    if len(items) < 2:
        return set()
    after_flags = {
        at + 1
        for at, item in enumerate(items[:-1])
        if isinstance(item, str) and _FLAG.fullmatch(item) and is_credential(item)
    }
    return after_flags | _split_pairs(items)


def _split_pairs(items: list[Any]) -> set[int]:
    """Helm's `set` blocks spell one pair as two: `env[0].name` and `env[0].value`."""
    paths = {
        at: item["name"]
        for at, item in enumerate(items)
        if isinstance(item, dict) and isinstance(item.get("name"), str)
    }
    wanted = {
        path.removesuffix("name") + "value"
        for at, path in paths.items()
        if path.endswith(".name") and is_credential(str(items[at].get("value")))
    }
    return {at for at, path in paths.items() if path in wanted}
