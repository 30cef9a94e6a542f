"""Which listed repos to scan, and why not the others."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from scanner.config.model import GitHubConfig, RepoChoice, RepoFilter, TopicFilter
from scanner.errors import InputError
from scanner.repos.forges.model import PROPERTIES_CURE, ListedRepo


class PropertiesUnknown(InputError):
    """A filter turns on custom properties that have not been read."""


def why_left_out(repo: ListedRepo, config: GitHubConfig | RepoChoice, flags: RepoFilter) -> str:
    """Give "" for a repo to scan. Each kind of flag replaces that kind in `config.include`."""
    include = RepoFilter(
        names=flags.names or config.include.names,
        topics=flags.topics or config.include.topics,
        properties=flags.properties or _properties(config.include),
    )
    return next(_reasons(repo, config, include), "")


def _reasons(
    repo: ListedRepo, config: GitHubConfig | RepoChoice, include: RepoFilter
) -> Iterator[str]:
    """Properties come last, so that they need be known only where they decide."""
    if repo.disabled:
        yield "disabled"
    if repo.archived and not config.archived:
        yield "archived"
    if repo.fork and not config.forks:
        yield "fork"
    if include.names and not any(_has_name(repo, glob) for glob in include.names):
        yield f"name is not {' or '.join(include.names)}"
    if include.topics and not any(_has_topic(repo, topic) for topic in include.topics):
        yield f"no topic {' or '.join(include.topics)}"
    yield from (f"excluded name {glob}" for glob in config.exclude.names if _has_name(repo, glob))
    yield from (f"excluded topic {t}" for t in config.exclude.topics if _has_topic(repo, t))
    for key, wanted in include.properties.items():
        if not any(_has_property(repo, key, value) for value in _each(wanted)):
            yield f"no property {key}={' or '.join(_each(wanted))}"
    for key, unwanted in _properties(config.exclude).items():
        for value in _each(unwanted):
            if _has_property(repo, key, value):
                yield f"excluded property {key}={value}"


def _properties(chosen: RepoFilter | TopicFilter) -> dict[str, str | tuple[str, ...]]:
    return chosen.properties if isinstance(chosen, RepoFilter) else {}


def _each(values: str | tuple[str, ...]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else values


def _has_name(repo: ListedRepo, glob: str) -> bool:
    name = repo.name if "/" in glob else repo.name.rpartition("/")[2]
    return fnmatchcase(name.lower(), glob.lower())


def _has_topic(repo: ListedRepo, topic: str) -> bool:
    return topic.lower() in map(str.lower, repo.topics)


def _has_property(repo: ListedRepo, key: str, value: str) -> bool:
    if repo.properties is None:
        raise PropertiesUnknown(
            f"The filter on the property {key} can't be applied: the custom properties of "
            f"{repo.name} could not be read. {PROPERTIES_CURE}"
        )
    return any(
        name.lower() == key.lower() and f",{value},".lower() in f",{held},".lower()
        for name, held in repo.properties.items()
    )
