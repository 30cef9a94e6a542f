"""Tell whether the version after `--to` exists, and name the nearest if it does not."""

from bisect import bisect
from collections.abc import Sequence
from pathlib import Path

from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts.meta import META, read_releases
from scanner.facts.releases import Released
from scanner.lookups.wanted import Wanted
from scanner.suggestions import similar
from scanner.terraform.tags import parse_tag

_ON_EACH_SIDE = 2


def released(wanted: Wanted, config: Config, facts: Path, fetch: bool) -> Released | None:
    """Ask the server with `fetch`, and else the snapshot. Give None if that doesn't tell."""
    if not fetch:
        snapshot = read_releases(facts / META)
        known = snapshot.releases if snapshot else ()
        key = wanted.kind, wanted.address
        return next((r for r in known if (r.kind, r.address) == key and r.checked_at), None)
    answer = ask_server(wanted, config)
    return answer if isinstance(answer, Released) else None


def ask_server(wanted: Wanted, config: Config) -> Released | str:
    """Give the versions, or else why they could not be listed."""
    # These load the HTTP library, which is slow to import.
    from scanner.lookups.credentials import registry_tokens
    from scanner.lookups.git_tags import remotes_of
    from scanner.lookups.run import Lookups

    answer = Lookups(remotes_of(config), registry_tokens(lambda _: None), "").attempt(wanted)
    return answer if isinstance(answer, Released) else answer.reason


def names_in(release: Released) -> list[str]:
    return [*release.versions, *release.other_tags, *release.branches]


def no_such_version(name: str, to: str, tag: str, known: Sequence[str], cure: str) -> InputError:
    """`to` is what the user typed, such as 1.2.0, and `tag` is the repo's spelling, v1.2.0."""
    near = _nearest(tag, known)
    advice = f"The nearest: {', '.join(near)}." if near else "It has no releases."
    return InputError(f"--to {to}: {name} has no such version. {advice} {cure}".rstrip())


def _nearest(to: str, known: Sequence[str]) -> list[str]:
    """Give the versions on either side of it, or for a branch the names most like it."""
    tags = sorted((tag, name) for name in known if (tag := parse_tag(name)))
    wanted = parse_tag(to)
    if not (wanted and tags):
        like = similar(to, known, most=_ON_EACH_SIDE)
        return list(dict.fromkeys([*like, *(name for _, name in tags[-_ON_EACH_SIDE:])]))
    tags = [each for each in tags if each[0].component == wanted.component] or tags
    at = bisect(tags, wanted.version, key=lambda each: each[0].version)
    return [name for _, name in tags[max(at - _ON_EACH_SIDE, 0) : at + _ON_EACH_SIDE]]
