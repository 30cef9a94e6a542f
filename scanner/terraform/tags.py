"""Git tags that name a release, of the whole repo or of one component in it."""

import re
from functools import lru_cache
from typing import NamedTuple

from scanner.terraform.versions import Version, parse_version

_LONGEST_TAG = 255
# What stands between a component and its number, such as the `/v` of `vpc/v1.2.0`.
_PREFIX = re.compile(r"[/_@-]?[vV]?")
# Three numbers first: `k8s-1.29-v2.0.0` is a release of `k8s-1.29`, not a prerelease of `k8s`.
_VERSION_STARTS = [
    re.compile(rf"(?:\A|[/_@-])[vV]?(?=[0-9]++(?:\.[0-9]++){{{dots}}})") for dots in (2, 1)
]


class Tag(NamedTuple):
    """`component` is empty for a plain tag. Only the tags of one component compete."""

    component: str
    version: Version


def tag_name(ref: str) -> str:
    return ref.removeprefix("refs/tags/") if ref.startswith("refs/") else ref.removeprefix("tags/")


def spellings_like(ref: str, version: str) -> list[str]:
    """Give the tags that a version may mean for a call that now has `ref`, the likeliest first.

    For `vpc/v1.2.0` and `1.3.0`, those are `vpc/v1.3.0`, `1.3.0` and `v1.3.0`.
    """
    wanted = parse_tag(version)
    if wanted is None or wanted.component or version != tag_name(version):
        return [version]
    number, now = version.lstrip("vV"), parse_tag(ref)
    prefix = _PREFIX.match(tag_name(ref), len(now.component)) if now else None
    styled = [f"{tag_name(ref)[: prefix.end()]}{number}"] if prefix else []
    return list(dict.fromkeys([*styled, version, number, f"v{number}"]))


@lru_cache(maxsize=8192)
def parse_tag(tag: str) -> Tag | None:
    """Read `v1.2.0`, `5.12`, `vpc/v1.2.0` or `refs/tags/vpc-v1.2.0`."""
    name = tag_name(tag)
    if len(name) > _LONGEST_TAG or name.startswith(("refs/", "heads/")):
        return None
    readings = (
        Tag(name[: start.start()], version)
        for pattern in _VERSION_STARTS
        for start in pattern.finditer(name)
        if (version := parse_version(name[start.end() :]))
    )
    return next(readings, None)
