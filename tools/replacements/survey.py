"""Probe one resource type, within a share of time that suits its size and weight."""

import contextlib
import functools
from typing import NamedTuple

from scanner.analysis.changes.stateful_types import stateful_test
from scanner.terraform.replacements import Argument
from tools.replacements.corrections import given_samples
from tools.replacements.objects import values_at
from tools.replacements.probing import Probe
from tools.replacements.provider import Crash, NoAnswer, Provider
from tools.replacements.samples import Samples, named_in
from tools.replacements.schema import Field
from tools.replacements.trials import Trials

MOST_ARGUMENTS = 600
# A few types, such as aws_wafv2_web_acl, have more arguments than this. Each plan is slow.
_HUGE = 3000
_MOST_NEEDED = 4
_CALLS, _CALLS_IF_HUGE, _CALLS_IF_STATEFUL = 1200, 40, 10_000

is_stateful = stateful_test(())


class Survey(NamedTuple):
    entries: dict[str, Argument]
    errors: list[str]


def survey(provider: Provider, resource_type: str, most_arguments: int) -> Survey:
    schema = provider.schema(resource_type)
    is_huge = sum(1 for _ in schema.arguments()) > _HUGE
    is_thorough = is_stateful(resource_type)
    calls = _CALLS_IF_STATEFUL if is_thorough else _CALLS_IF_HUGE if is_huge else _CALLS
    arguments = shallowest(schema, MOST_ARGUMENTS if is_thorough else most_arguments)
    samples = samples_of(provider, resource_type, schema, arguments)
    trials = Trials(provider, resource_type, schema, samples, calls)
    entries = Probe(trials, is_thorough).entries(arguments)
    return Survey({".".join(path): entry for path, entry in entries.items()}, trials.errors)


def samples_of(
    provider: Provider, resource_type: str, schema: Field, arguments: list[Field]
) -> Samples:
    always = given_samples("always", resource_type)
    samples = Samples(schema, always | given_samples("values", resource_type))
    for path in always:
        samples.need(path)
    with contextlib.suppress(Crash, NoAnswer):
        samples.learn(arguments, functools.partial(provider.validate, resource_type))
        _add_what_plans_need(provider, resource_type, schema, samples)
    return samples


def _add_what_plans_need(
    provider: Provider, resource_type: str, schema: Field, samples: Samples
) -> None:
    """Some optional arguments are missed only when planning, by an error that names them."""
    for _ in range(_MOST_NEEDED):
        config = samples.config((), None)
        try:
            provider.plan(resource_type, schema, None, config)
            return
        except NoAnswer as error:
            named = named_in(str(error), shallowest(schema, MOST_ARGUMENTS))
            if not (unset := [each for each in named if not any(values_at(config, each.path))]):
                return
            samples.need(unset[0].path)


def shallowest(schema: Field, most: int) -> list[Field]:
    """The top level, and as many whole levels below it as fit."""
    arguments = list(schema.arguments())
    if len(arguments) > _HUGE:
        return [each for each in arguments if len(each.path) == 1]
    depths = sorted(len(each.path) for each in arguments)
    too_deep = depths[most] if len(depths) > most else len(depths) + 1
    return [each for each in arguments if len(each.path) < max(too_deep, 2)]
