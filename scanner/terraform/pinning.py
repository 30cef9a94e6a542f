"""How firmly a version constraint or a git ref fixes a module's code."""

import re
from typing import Literal

Pinned = Literal["exact", "range", "none", ""]

# Such as `-rc.1+build.5`. The bounds keep a search linear.
_SUFFIXES = r"(?:-[0-9A-Za-z.-]{1,64}+)?(?:\+[0-9A-Za-z.-]{1,64}+)?"
_RELEASE = rf"[vV]?[0-9]++\.[0-9]++\.[0-9]++{_SUFFIXES}"
# Such as `1.2.0` or `= v1.2.0-rc.1`.
_ONE_VERSION = re.compile(rf"=?\s*+{_RELEASE}")
# The end of a tag such as `v1.2.0`, `vpc/v1.2.0` or `vpc-1.2.0`.
_RELEASE_TAG = re.compile(rf"(?:\A|[/_@-]){_RELEASE}\Z")
_COMMIT_SHA = re.compile(r"[0-9a-fA-F]{7,40}|[0-9a-fA-F]{64}")
_BRANCH_PREFIXES = ("refs/heads/", "heads/")


def is_commit_sha(ref: str) -> bool:
    """Whether a ref is a full or abbreviated commit id."""
    return _COMMIT_SHA.fullmatch(ref) is not None


def constraint_pinning(constraint: str) -> Pinned:
    if not (constraint := constraint.strip()):
        return "none"
    return "exact" if _ONE_VERSION.fullmatch(constraint) else "range"


def ref_pinning(ref: str) -> Pinned:
    if not ref:
        return "none"
    is_release = _RELEASE_TAG.search(ref) and not ref.startswith(_BRANCH_PREFIXES)
    return "exact" if is_release or is_commit_sha(ref) else "range"
