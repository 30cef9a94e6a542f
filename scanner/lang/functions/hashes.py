"""Hashes of strings and of files, UUIDs, and the other functions of cryptography."""

import re
from collections.abc import Callable

from scanner.lang.calling import function
from scanner.lang.errors import Invalid, Unsure
from scanner.lang.functions.encodings import base64_bytes, base64_text
from scanner.lang.numbers import Number
from scanner.lang.scope import Scope
from scanner.lang.types import NUMBER, STRING
from scanner.lang.values import Cause

_BYTES_PER_STEP = 512
_RANDOM = "which is different in every run"
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A UUID without dashes, as `urn:uuid:6ba7b810-...`, or wrapped as in `{6ba7b810-...}`.
_NAMESPACE = rf"(?ais)([0-9a-f]{{32}})|(?:urn:uuid:)?({_UUID})|[\0-\x7f]({_UUID})[\0-\x7f]"


def _declare_hash(name: str, algorithm: str, spell: Callable[[bytes], str]) -> None:
    def digest(data: bytes) -> str:
        import hashlib

        return spell(hashlib.new(algorithm, data, usedforsecurity=False).digest())

    @function(name, STRING, returns=STRING)
    def of_string(text: str) -> str:
        return digest(text.encode())

    @function(f"file{name}", STRING, returns=STRING, takes_scope=True)
    def of_file(scope: Scope, path: str) -> str | Cause:
        data = scope.environment.files.read(path)
        if isinstance(data, Cause):
            return data
        scope.budget.spend(len(data) // _BYTES_PER_STEP)
        return digest(data)


_declare_hash("md5", "md5", bytes.hex)
_declare_hash("sha1", "sha1", bytes.hex)
_declare_hash("sha256", "sha256", bytes.hex)
_declare_hash("sha512", "sha512", bytes.hex)
_declare_hash("base64sha256", "sha256", base64_text)
_declare_hash("base64sha512", "sha512", base64_text)


@function("uuidv5", STRING, STRING, returns=STRING)
def uuidv5(namespace: str, name: str) -> str:
    import uuid

    if namespace in ("dns", "url", "oid", "x500"):
        return str(uuid.uuid5(getattr(uuid, f"NAMESPACE_{namespace.upper()}"), name))
    if not (found := re.fullmatch(_NAMESPACE, namespace)):
        raise Invalid("the namespace must be dns, url, oid, x500 or a UUID")
    return str(uuid.uuid5(uuid.UUID("".join(found.groups(""))), name))


@function("uuid", returns=STRING)
def random_uuid() -> Cause:
    return Cause("apply", "uuid()", _RANDOM, is_typed=True)


@function("bcrypt", STRING, rest=NUMBER, returns=STRING)
def bcrypt(text: str, *cost: Number) -> Cause:
    return Cause("apply", "bcrypt()", _RANDOM, is_typed=True)


@function("rsadecrypt", STRING, STRING, returns=STRING)
def rsadecrypt(ciphertext: str, key: str) -> str:
    """What was encrypted is a secret, though Terraform doesn't mark it. It must reach no output."""
    base64_bytes(ciphertext)
    if "-----BEGIN " not in key:
        raise Invalid("the private key must be in PEM format")
    raise Unsure("which is a secret that tffacts does not decrypt")
