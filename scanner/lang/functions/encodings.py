"""Base64, URL escapes and CSV."""

import binascii
import re
from collections.abc import Iterator

from scanner.hcl.parser.templates import normalized
from scanner.lang.calling import function
from scanner.lang.collections import list_of
from scanner.lang.errors import Invalid, Unsure
from scanner.lang.functions.opentofu import OPENTOFU
from scanner.lang.scope import Scope
from scanner.lang.types import STRING, object_type
from scanner.lang.values import Cause, List, Object

_BASE64 = re.compile(r"[A-Za-z0-9+/]*+={0,2}").fullmatch
_GZIP_START = b"\x1f\x8b"
_CHUNK = 65_536
# A field and what ends it, such as `a,` or `"b ""c""",`.
_CSV_FIELD = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^",\n]*+))(,|\n++|\Z)').match
# The IANA names whose tables are the same in Go and in Python. Python knows them by these too.
_CHARSETS = (
    *("utf-8", "utf-16le", "utf-16be", "us-ascii"),
    *("iso-8859-1", "latin1", "windows-1252", "ibm437"),
)


def base64_text(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def base64_bytes(text: str) -> bytes:
    text = text.replace("\r", "").replace("\n", "")
    if len(text) % 4 or not _BASE64(text):
        raise Invalid("the string is not valid Base64")
    return binascii.a2b_base64(text)


def utf8_text(data: bytes, what: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Invalid(f"{what} is not UTF-8 text") from None


@function("base64encode", STRING, returns=STRING)
def base64encode(text: str) -> str:
    return base64_text(text.encode())


@function("base64decode", STRING, returns=STRING)
def base64decode(text: str) -> str:
    return utf8_text(base64_bytes(text), "what the string decodes to")


@function("base64gzip", STRING, returns=STRING)
def base64gzip(text: str) -> Cause:
    why = "whose exact bytes only Terraform's own compressor gives"
    return Cause("limit", "base64gzip()", why, is_typed=True)


@function("base64gunzip", STRING, returns=STRING, takes_scope=True, table=OPENTOFU)
def base64gunzip(scope: Scope, text: str) -> str:
    import gzip
    import io
    import zlib

    data, result = base64_bytes(text), bytearray()
    if not data.startswith(_GZIP_START):
        raise Invalid("the string does not decode to gzip data")
    scope.budget.spend(len(data) // 2)  # It may be many files, each of them empty.
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while chunk := stream.read(_CHUNK):
                scope.budget.spend_on_text(len(chunk))
                result += chunk
    except (OSError, EOFError, zlib.error):
        raise Invalid("the gzip data is damaged") from None
    return result.decode()


@function("textencodebase64", STRING, STRING, returns=STRING)
def textencodebase64(text: str, charset: str) -> str:
    if charset.lower() == "utf-16":
        text, charset = f"\ufeff{text}", "utf-16be"
    try:
        return base64_text(text.encode(_codec(charset)))
    except UnicodeEncodeError:
        raise Invalid("the string has a character that this encoding lacks") from None


@function("textdecodebase64", STRING, STRING, returns=STRING)
def textdecodebase64(encoded: str, charset: str) -> str:
    data = base64_bytes(encoded)
    if charset.lower() == "utf-16":
        charset = "utf-16le" if data.startswith(b"\xff\xfe") else "utf-16be"
        data = data[2:] if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data
    text = data.decode(_codec(charset), "replace")
    if "\ufffd" in text:
        raise Invalid("the string decodes to bytes that mean nothing in this encoding")
    return text


def _codec(charset: str) -> str:
    if charset.lower() not in _CHARSETS:
        raise Unsure("whose encoding tffacts does not know")
    return charset


@function("urlencode", STRING, returns=STRING, takes_scope=True)
def urlencode(scope: Scope, text: str) -> str:
    from urllib.parse import quote_plus

    scope.budget.spend_on_text(3 * len(data := text.encode()))
    return quote_plus(data)


@function("urldecode", STRING, returns=STRING, takes_scope=True, table=OPENTOFU)
def urldecode(scope: Scope, text: str) -> str:
    from urllib.parse import unquote_plus

    scope.budget.spend(2 * text.count("%"))
    if re.search("%(?![0-9A-Fa-f]{2})", text):
        raise Invalid("a % must be followed by two hexadecimal digits")
    return unquote_plus(text, errors="strict")


@function("csvdecode", STRING, takes_scope=True)
def csvdecode(scope: Scope, text: str) -> List:
    scope.budget.spend(2 * text.count(",") + 4 * text.count("\n"))
    records = _records(text)
    header = next(records, None)
    if header is None:
        raise Invalid("the CSV has no line of column names")
    if len(set(header)) < len(header):
        raise Invalid("the CSV has two columns of the same name")
    rows = []
    for number, record in enumerate(records, 1):
        if len(record) != len(header):
            raise Invalid(f"row {number} of the CSV has not one field for each column")
        rows.append(Object(zip(header, record, strict=True)))
    return list_of(rows, object_type(dict.fromkeys(header, STRING)))


def _records(text: str) -> Iterator[list[str]]:
    """Python's `csv` accepts stray quotes and ends a line at a lone CR. Terraform does neither."""
    text = text.replace("\r\n", "\n").removesuffix("\r")
    at = len(text) - len(text.lstrip("\n"))
    record: list[str] = []
    while at < len(text) or record:
        if not (found := _CSV_FIELD(text, at)):
            line = text.count("\n", 0, at) + 1
            raise Invalid(f"line {line} of the CSV has a quote out of place")
        quoted, bare, end = found.groups()
        record.append(normalized(bare if quoted is None else quoted.replace('""', '"')))
        at = found.end()
        if end != ",":
            yield record
            record = []
