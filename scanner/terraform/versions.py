"""Version numbers, in the order that Terraform gives them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache, total_ordering

Release = tuple[int, int, int]

_NUMBER = r"([0-9]{1,18}+)"
_NAMES = r"([0-9A-Za-z-]++(?:\.[0-9A-Za-z-]++)*+)"
# Such as `5`, `v1.2` or `1.2.0-rc.1+build.5`. It gives three numbers, `rc.1` and `build.5`.
_VERSION = re.compile(rf"v?{_NUMBER}(?:\.{_NUMBER})?(?:\.{_NUMBER})?(?:-{_NAMES})?(?:\+{_NAMES})?")


@total_ordering
@dataclass(frozen=True, slots=True)
class Version:
    """A semantic version. Build metadata has no part in order or equality."""

    major: int
    minor: int = 0
    patch: int = 0
    prerelease: str = ""
    build: str = field(default="", compare=False)

    @property
    def release(self) -> Release:
        return self.major, self.minor, self.patch

    def __lt__(self, other: "Version") -> bool:
        if self.release != other.release:
            return self.release < other.release
        if self.prerelease and other.prerelease:
            return _rank(self.prerelease) < _rank(other.prerelease)
        return bool(self.prerelease)

    def __str__(self) -> str:
        prerelease = self.prerelease and f"-{self.prerelease}"
        build = self.build and f"+{self.build}"
        return f"{self.major}.{self.minor}.{self.patch}{prerelease}{build}"


@lru_cache(maxsize=8192)
def parse_version(text: str) -> Version | None:
    """Read `1.2.3`, `v1.2` or `1.0.0-rc.1+build`. A number that is left out is 0."""
    if (match := _VERSION.fullmatch(text)) is None:
        return None
    major, minor, patch, prerelease, build = match.groups("")
    return Version(int(major), int(minor or 0), int(patch or 0), prerelease, build)


@lru_cache(maxsize=256)
def _rank(prerelease: str) -> list[tuple[bool, int, str]]:
    """Numbers come before words, and a longer number is a greater one.

    It is kept, since one version meets every clause of a constraint.
    """
    return [
        (False, len(name), name) if name.isdigit() else (True, 0, name)
        for name in prerelease.split(".")
    ]
