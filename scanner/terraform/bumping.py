"""Rewrite a constraint or a source for another version, in the style that it has."""

import re
from collections.abc import Collection
from enum import Enum
from urllib.parse import quote, unquote

from scanner.secrets.placeholders import UNKNOWN_TEXT
from scanner.terraform.constraints import Dialect, parse_constraint
from scanner.terraform.pinning import is_commit_sha, ref_pinning
from scanner.terraform.source_url import split_url
from scanner.terraform.sources import parse_source
from scanner.terraform.tags import parse_tag, spellings_like, tag_name
from scanner.terraform.versions import Version, parse_version

# Such as `~> v1.2-rc1`. It gives `~>`, ` v`, `1.2-rc1` and `1.2`.
_CLAUSE = re.compile(r"(~>|>=|<=|!=|[=<>]|)(\s*+v?)(([0-9.]++)[^\s,]*+)")


class Stays(Enum):
    """Why a pin is not rewritten. Each value is for the user."""

    CURRENT = "It has that version, or allows it."
    NEWER = "It is on a newer version."
    NO_VERSION = "It names no version. Pin it by hand."
    COMPUTED = "Its version is computed, or is in no quoted string. Change it by hand."
    NOT_A_STRING = "Its constraint is no plain string. Change it by hand."
    COMMIT = "It is pinned to a commit, and a tag would loosen that."
    BRANCH = "Its ref is a branch, or a tag that is not a version number."
    OTHER_COMPONENT = "Its tag has another prefix than that version's."
    INVALID = "Its constraint is not valid."
    EXCLUDED = "Its range rules that version out, with != or as a prerelease."
    NEEDS_NUMBER = "It takes a version number, and --to is none."
    ONE_OBJECT = "Its URL has a checksum, a signature or an object's id, which must change too."
    AMBIGUOUS = "Its URL does not show clearly which part is the version."


def bump_constraint(text: str, to: str, dialect: Dialect) -> str | Stays:
    """Move each exact version and `~>`, and each upper bound that is in the way."""
    if (version := parse_version(to)) is None:
        return Stays.NEEDS_NUMBER
    if not text.strip():
        return Stays.NO_VERSION
    if (old := parse_constraint(text, dialect)) is None:
        return Stays.INVALID
    if any(sign in ("=", ">", ">=") and floor > version for sign, floor in old.clauses):
        return Stays.NEWER
    bumped = _CLAUSE.sub(lambda clause: clause[1] + clause[2] + _moved(clause, version), text)
    if not ((new := parse_constraint(bumped, dialect)) and new.allows(version)):
        return Stays.EXCLUDED
    return Stays.CURRENT if bumped == text else bumped


def _moved(clause: re.Match[str], to: Version) -> str:
    sign, written, length = clause[1], clause[3], clause[4].count(".") + 1
    now = parse_version(written)
    assert now
    numbers = list(to.release)
    if sign in ("", "=") or (sign == "<=" and now < to):
        return written if str(now) == str(to) else str(to)
    if sign == "<" and now <= to:
        # `< 6.0` keeps out the next major version, and `< 5.4` the next minor one.
        place = 2 if now.patch else 1 if now.minor else 0
        numbers = [*numbers[:place], numbers[place] + 1, 0, 0]
    elif sign != "~>":
        return written
    return ".".join(map(str, numbers[:length]))


def bump_parameter(source: str, name: str, to: str, known: Collection[str]) -> str | Stays:
    """`name` is `ref`, `tag` or `version`. `known` are the tags that exist, if that is known."""
    found = re.search(rf"[?&]{name}=([^&]*+)", source)
    if found is None or not found[1]:
        return Stays.COMPUTED if UNKNOWN_TEXT in source else Stays.NO_VERSION
    if UNKNOWN_TEXT in found[1]:
        return Stays.COMPUTED
    now = unquote(found[1])
    new = bump_constraint(now, to, "module") if name == "version" else _bump_ref(now, to, known)
    if isinstance(new, Stays):
        return new
    safe = "".join(char for char in "/@=<>,! " if char in "/@" or char in found[1])
    return source[: found.start(1)] + quote(new, safe) + source[found.end(1) :]


def _bump_ref(ref: str, to: str, known: Collection[str]) -> str | Stays:
    if tag_name(ref) == tag_name(to):
        return Stays.CURRENT
    now = parse_tag(ref)
    if now is None or (now.component and ref_pinning(ref) != "exact"):  # Such as `release/1.2`.
        return Stays.COMMIT if is_commit_sha(ref) else Stays.BRANCH
    if (wanted := parse_tag(to)) is None:
        return to
    tags = [
        name
        for name in spellings_like(ref, tag_name(to))
        if (tag := parse_tag(name)) and tag.component == now.component
        if name in known or not known
    ]
    if not tags:
        return Stays.OTHER_COMPONENT
    if now.version > wanted.version:
        return Stays.NEWER
    new = ref.removesuffix(tag_name(ref)) + tags[0]
    return Stays.CURRENT if new == ref else new


def bump_archive(source: str, to: str) -> str | Stays:
    """The version may stand in the path several times, as in `1.2.0/vpc-1.2.0.zip`."""
    if UNKNOWN_TEXT in source:
        return Stays.COMPUTED
    old, url = parse_source(source), split_url(source)
    if not (old.version and url):
        return Stays.NO_VERSION
    now, version = parse_version(old.version), parse_version(to)
    if version is None:
        return Stays.NEEDS_NUMBER
    if now and now >= version:
        return Stays.CURRENT if now == version else Stays.NEWER
    # Such as `checksum=`, `versionId=` or `X-Amz-Signature=`.
    if re.search(r"(?i)(?:^|&)(?:checksum|version(?:id)?|generation|[\w-]*?sig\w*+)=", url.query):
        return Stays.ONE_OBJECT
    number = re.escape(old.version.lstrip("vV"))
    # It finds `1.2.0` in `vpc-1.2.0.zip`, but not in `11.2.0` or `1.2.0.1`.
    path = re.sub(rf"(?<!\d)(?<!\d\.){number}(?!\.?\d)", str(version), url.path)
    bumped = source.replace(url.path, path, 1)
    new = parse_source(bumped)
    is_same = new.address == old.address and parse_version(new.version) == version
    return bumped if is_same else Stays.AMBIGUOUS
