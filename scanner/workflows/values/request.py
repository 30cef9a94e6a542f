"""The flags of `--values`. This file imports no evaluator, so a plain scan can afford it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from scanner.config.model import Config
from scanner.errors import InputError

if TYPE_CHECKING:
    from scanner.workflows.values.recorder import Recorder


class ValuesRequest(NamedTuple):
    fetch: bool
    replace: Sequence[str]

    def recorder(self, config: Config) -> "Recorder":
        from scanner.workflows.values.recorder import Recorder

        return Recorder(config, self.fetch, self.replace)


def values_request(values: bool, fetch: bool, replace: list[str] | None) -> ValuesRequest | None:
    if not values and (fetch or replace):
        flag = "--fetch" if fetch else "--replace"
        raise InputError(
            f"{flag} only applies with --values, as a plain scan reads no remote modules. Add "
            "--values."
        )
    return ValuesRequest(fetch, replace or []) if values else None
