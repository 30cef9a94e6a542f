"""The tags that an instance ends up with: its provider's defaults, overridden by its own."""

from collections.abc import Callable
from typing import Any, NamedTuple

from scanner.expansion.masking import Masked
from scanner.expansion.providers import settings_for
from scanner.expansion.results import Planned, Results
from scanner.facts.instances import Instance
from scanner.lang.values import NULL, Items, Members, Object, Value
from scanner.terraform.replacements import argument_of


class Tags(NamedTuple):
    """A value that can't be shown is None. Unless `is_whole`, there may be more keys."""

    values: dict[str, str | None]
    is_whole: bool


_UNKNOWN = Tags({}, is_whole=False)
_WITH_DEFAULTS = ("aws_", "google_")


class Tagger:
    def __init__(self, results: Results, mask: Callable[[str, Value], Masked]) -> None:
        self._results, self._mask = results, mask
        self._defaults: dict[tuple[object, ...], Tags] = {}

    def tags_of(self, planned: Planned, shown: Instance) -> Tags | None:
        """Give None for an instance that is not known to take tags."""
        name = "labels" if shown.type.startswith("google_") else "tags"
        own = Masked(shown.values.get(name), shown.unknown.get(name), shown.sensitive.get(name))
        if shown.mode == "data" or not _takes(shown.type, name, own):
            return None
        tags = _tags(own)
        if not shown.type.startswith(_WITH_DEFAULTS):
            return tags
        defaults = self._defaults_for(planned)
        # Own tags that can't be listed may override any default.
        inherited = defaults.values if tags.is_whole else dict.fromkeys(defaults.values)
        merged = dict(sorted((inherited | tags.values).items()))
        return Tags(merged, tags.is_whole and defaults.is_whole)

    def _defaults_for(self, planned: Planned) -> Tags:
        key = planned.path, planned.resource.address
        if key not in self._defaults:
            settings = settings_for(planned, self._results)
            found = None if settings is None else _default_tags(settings)
            self._defaults[key] = _UNKNOWN if found is None else _tags(self._mask("tags", found))
        return self._defaults[key]


def _takes(type: str, name: str, own: Masked) -> bool:
    """Some types have a list of that name, such as a virtual machine's network tags."""
    if own.data is not None:
        return isinstance(own.data, dict)
    if argument := argument_of(type, (name,)):
        return not (argument.is_set or argument.is_block)
    return False


def _default_tags(settings: Object) -> "Value | None":
    """Give aws's `default_tags { tags = ... }` or google's `default_labels`. None is unknown."""
    if "default_tags" not in settings:
        return settings.get("default_labels", NULL)
    blocks = settings["default_tags"]
    if not isinstance(blocks, Items):
        return None
    first = next(iter(blocks), Object())
    return first.get("tags", NULL) if isinstance(first, Members) else None


def _tags(given: Masked) -> Tags:
    if given.unknown is True or given.sensitive is True:
        return _UNKNOWN
    if not isinstance(given.data, dict):
        return Tags({}, is_whole=given.data is None)
    values = {key: _text(value) for key, value in given.data.items() if value is not None}
    hidden = dict.fromkeys([*(given.unknown or ()), *(given.sensitive or ())])
    return Tags(dict(sorted((values | hidden).items())), is_whole=True)


def _text(value: Any) -> str | None:
    """Terraform turns a number or a bool into a string here."""
    if isinstance(value, (list, dict)):
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)
