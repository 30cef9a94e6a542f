"""Plan a change from one configuration of a type to another, and say what came of it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import msgpack

from tools.replacements.objects import as_applied, is_unknown, values_at
from tools.replacements.provider import Crash, NoAnswer, Plan, Provider
from tools.replacements.samples import Choice, Samples
from tools.replacements.schema import Field, Names, Object

_MOST_CRASHES = 10


class Trial(NamedTuple):
    after: Choice
    prior: Object
    planned: Object
    # The paths that force a replacement, and would not have without the change.
    forcing: frozenset[Names]

    def changes(self, argument: Field) -> bool:
        old, new = (values_at(state, argument.path) for state in (self.prior, self.planned))
        if any(map(is_unknown, new)):
            return False
        if argument.is_block:
            return _instances(old) != _instances(new)
        return [each for each in old if each] != [each for each in new if each]

    def names(self, argument: Field) -> bool:
        return any(path[: len(argument.path)] == argument.path for path in self.forcing)

    def blames(self, argument: Field) -> bool:
        """The older SDK names a whole set for anything in it."""
        return any(overlap(path, argument.path) for path in self.forcing)


class Trials:
    def __init__(
        self, provider: Provider, resource_type: str, schema: Field, samples: Samples, calls: int
    ) -> None:
        self.samples = samples
        self.errors: list[str] = []
        self._provider = provider
        self._type = resource_type
        self._schema = schema
        self._last_call = provider.calls + calls
        self._crashes = 0
        self._plans: dict[bytes, Plan] = {}

    def created(self, config: Object) -> Plan:
        return self._plan(None, config)

    def state(self, config: Object) -> Object:
        """Planning a creation gives a state that has the provider's own defaults."""
        plan = self.created(config)
        return as_applied(self._schema, plan.state, plan.is_legacy)

    def run(self, arguments: Sequence[Field], before: Choice, after: Choice) -> Trial | None:
        old, new = self.samples.config(arguments, before), self.samples.config(arguments, after)
        if old == new:
            return None
        prior = self.state(old)
        plan = self._plan(prior, new)
        if plan.cloud_calls and plan.cloud_calls > self._plan(prior, old).cloud_calls:
            raise NoAnswer("The change made the provider ask the cloud.")
        forcing = _forcing(prior, plan)
        if others := {p for p in forcing if not any(overlap(p, a.path) for a in arguments)}:
            forcing -= others & _forcing(prior, self._plan(prior, old))
        return Trial(after, prior, plan.state, forcing)

    def _plan(self, prior: Object | None, config: Object) -> Plan:
        key = msgpack.encode([prior, config])
        if key not in self._plans:
            self._plans[key] = self._ask(prior, config)
        return self._plans[key]

    def _ask(self, prior: Object | None, config: Object) -> Plan:
        if self._crashes >= _MOST_CRASHES or self._provider.calls >= self._last_call:
            raise NoAnswer("This type has had its share of time.")
        try:
            return self._provider.plan(self._type, self._schema, prior, config)
        except (Crash, NoAnswer) as error:
            self._crashes += isinstance(error, Crash)
            self.errors.append(" ".join(str(error).split()))
            raise NoAnswer from error


def overlap(one: Names, other: Names) -> bool:
    return one[: len(other)] == other[: len(one)]


def _forcing(prior: Object, plan: Plan) -> frozenset[Names]:
    """Terraform heeds only a path whose value changes. The older SDK adds `id` to any other."""
    return frozenset(
        path
        for path in plan.requires_replace - {(), ("id",)}
        if values_at(prior, path) != values_at(plan.state, path)
    )


def _instances(values: list[object]) -> int:
    return sum(len(each) if isinstance(each, list) else each is not None for each in values)
