"""How far a version is behind the latest release of a module, a provider or a tool."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from scanner.facts.releases import Released
from scanner.terraform.constraints import Dialect, combined, newest_allowed, parse_constraint
from scanner.terraform.pinning import constraint_pinning, is_commit_sha, ref_pinning
from scanner.terraform.tags import Tag, parse_tag, tag_name
from scanner.terraform.versions import Version, parse_version

_FIRST_YEAR = 1970


class Standing(Struct, frozen=True, gc=False):
    """`behind` counts the newer minor releases. `is_stale` says that the last lookup failed."""

    in_use: str
    latest: str
    behind: int
    is_major_behind: bool
    is_stale: bool


class ReleaseHistory:
    """The releases of one module, provider or tool.

    A git repo may release several components, with tags such as `vpc/v1.2.0`. Everything else has
    one component, whose name is empty.
    """

    def __init__(self, released: Released) -> None:
        self._released = released

    def at_version(self, text: str) -> Standing | None:
        version = parse_version(text.removeprefix("V"))
        return self._compare_with_latest(Tag("", version), text) if version else None

    def at_constraints(self, texts: Iterable[str], dialect: Dialect) -> Standing | None:
        """Compare the release that `terraform init` would select with the latest."""
        texts = list(texts)
        constraints = [parse_constraint(text, dialect) for text in texts]
        if None in constraints:
            return None
        whole = combined(filter(None, constraints))
        names = self._components.get("", {})
        if version := newest_allowed(whole, names):
            return self._compare_with_latest(Tag("", version), names[version])
        # An exact pin says what is in use even if the release is withdrawn, or newer than the list.
        pins = (text.strip().lstrip("= v") for text in texts if constraint_pinning(text) == "exact")
        version = newest_allowed(whole, filter(None, map(parse_version, pins)))
        return self._compare_with_latest(Tag("", version), str(version)) if version else None

    def at_ref(self, ref: str, subdirectory: str) -> Standing | None:
        if self.is_branch(ref):
            return None
        name = tag_name(ref)
        if name not in self._tags and is_commit_sha(ref):
            name = self._tag_at(ref.lower(), subdirectory)
        is_release = name in self._tags or ref_pinning(ref) == "exact"
        return (
            self._compare_with_latest(tag, name)
            if is_release and (tag := parse_tag(name))
            else None
        )

    def is_branch(self, ref: str) -> bool | None:
        """None where the lookup saw no such ref. As in git, a tag wins over a branch."""
        if ref in self._tags:
            return False
        return True if ref in self._branches else None

    def _compare_with_latest(self, tag: Tag, in_use: str) -> Standing | None:
        names = self._components.get(tag.component, {})
        releases = [version for version in names if not version.prerelease]
        if self._released.kind in ("git", "s3"):
            # Anyone may tag a day's build, whereas all that a registry lists is a release.
            releases = [each for each in releases if _is_date(each) == _is_date(tag.version)]
        if not releases:
            return None
        latest = max(releases)
        lines = {version.release[:2] for version in releases}
        return Standing(
            in_use=in_use,
            latest=names[latest],
            behind=sum(line > tag.version.release[:2] for line in lines),
            is_major_behind=latest.major > tag.version.major,
            is_stale=bool(self._released.error),
        )

    def _tag_at(self, sha: str, subdirectory: str) -> str:
        """Name a commit's release, unless the id is ambiguous or the tag is another module's."""
        commits = {name: id for name, id in self._released.commits.items() if id.startswith(sha)}
        tags = {tag: name for name in sorted(commits, key=len) if (tag := parse_tag(name))}
        if len(set(commits.values())) != 1:
            return ""
        component = _component_of(subdirectory, self._components)
        own = [tag for tag in tags if tag.component == component]
        return tags[max(own, key=lambda tag: (not _is_date(tag.version), tag))] if own else ""

    @cached_property
    def _tags(self) -> frozenset[str]:
        return frozenset((*self._released.versions, *self._released.other_tags))

    @cached_property
    def _branches(self) -> frozenset[str]:
        return frozenset(self._released.branches)

    @cached_property
    def _components(self) -> dict[str, dict[Version, str]]:
        """Each version's name, by component. `v1.2.0` is a better name than `v1.2`."""
        found: dict[str, dict[Version, str]] = {}
        for name in sorted(self._released.versions, key=lambda name: (len(name), name)):
            if tag := parse_tag(name):
                found.setdefault(tag.component, {})[tag.version] = name
        return found


def _is_date(version: Version) -> bool:
    return version.major >= _FIRST_YEAR


def _component_of(subdirectory: str, components: Mapping[str, object]) -> str:
    """The component named like the module's directory, else the repo's only or plain one."""
    segments = subdirectory.split("/")
    for name in (subdirectory, segments[-1], segments[0]):
        if name in components:
            return name
    is_sole = len(components) == 1 and not subdirectory
    return next(iter(components)) if is_sole else ""
