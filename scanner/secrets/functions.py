"""The functions whose result gives a secret away, in a form that no search for it would find."""

from collections.abc import Sequence
from typing import TypeVar

_Argument = TypeVar("_Argument")

_OF_FIRST = (
    *("lower", "upper", "title", "strrev", "substr", "split", "replace", "indent", "chomp"),
    *("trim", "trimspace", "trimprefix", "trimsuffix", "basename", "dirname"),
    *("base64encode", "base64decode", "base64gzip", "base64gunzip", "urlencode", "urldecode"),
    *("textencodebase64", "textdecodebase64", "jsondecode", "yamldecode", "csvdecode"),
    *("md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"),
)
_POSITIONS = dict.fromkeys(_OF_FIRST, 0) | dict.fromkeys(("regex", "regexall", "uuidv5"), 1)
# The names in their arguments don't show in the result, or not in a form that is parsed.
_RENDERING = {"templatefile": 1, "templatestring": 1, "yamlencode": 0}


def rendered_argument(function: str, arguments: Sequence[_Argument]) -> _Argument | None:
    """Give the value that a successful call has turned into text."""
    return arguments[_RENDERING[function]] if function in _RENDERING else None


def changed_argument(function: str, arguments: Sequence[_Argument]) -> _Argument | None:
    """Give the text that a successful call has cut, encoded, decoded or hashed."""
    return arguments[_POSITIONS[function]] if function in _POSITIONS else None
