"""Compare random entries of the table with what Terraform itself plans."""

import argparse
import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.replacements import table
from tools.replacements.installed import Installed, installed
from tools.replacements.isolation import Sandbox, sandbox
from tools.replacements.objects import as_applied
from tools.replacements.provider import Crash, NoAnswer, Provider
from tools.replacements.real_plan import Resource, planned_actions
from tools.replacements.survey import MOST_ARGUMENTS, samples_of, shallowest

_EFFECTS = ("replace", "update")
_MOST_ROUNDS = 5
_WANTED = re.compile(r"(one|all) of `([^`]+)` must be specified")


class Entry(NamedTuple):
    type: str
    name: str
    effect: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", type=Path, help="laid out as Terraform's plugin cache")
    parser.add_argument("providers", nargs="+", help="such as aws")
    parser.add_argument("--each", type=int, default=17, help="entries for each provider and effect")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    with sandbox() as box:
        for name in options.providers:
            found = installed(options.plugins, name)
            for entry, result in _results(found, box, options.each, random.Random(options.seed)):
                print(f"{result}: {entry.type}.{entry.name} ({entry.effect})", flush=True)
                totals[result] += 1
                totals["agrees, nested"] += result == "agrees" and "." in entry.name
    print("\n".join(f"{count} {result}" for result, count in totals.most_common()))
    raise SystemExit(bool(totals["DISAGREES"]))


def _results(
    found: Installed, box: Sandbox, each: int, chance: random.Random
) -> Iterator[tuple[Entry, str]]:
    """An entry that can't be planned is replaced by the next one drawn."""
    drawn = {effect: _shuffled(found.name, effect, chance) for effect in _EFFECTS}
    missing = dict.fromkeys(_EFFECTS, each)
    with Provider(found.name, found.binary, box) as provider:
        provider.start()
        for _ in range(_MOST_ROUNDS):
            cases: list[tuple[Entry, Resource, Resource]] = []
            for effect in _EFFECTS:
                enough = len(cases) + missing[effect] * 3 // 2 + 2 * bool(missing[effect])
                while len(cases) < enough and (entry := next(drawn[effect], None)):
                    if pair := _before_and_after(provider, entry, chance):
                        cases.append((entry, *pair))
                    else:
                        yield entry, "has no valid made-up configuration"
            if not cases:
                return
            resources = {f"same{n}": case[1] for n, case in enumerate(cases)}
            resources |= {f"changed{n}": case[2] for n, case in enumerate(cases)}
            actions = planned_actions(found, provider.settings, resources, box)
            for n, (entry, _, _) in enumerate(cases):
                if missing[entry.effect]:
                    result = _judged(entry, actions[f"same{n}"], actions[f"changed{n}"])
                    missing[entry.effect] -= result in ("agrees", "DISAGREES")
                    yield entry, result


def _shuffled(provider: str, effect: str, chance: random.Random) -> Iterator[Entry]:
    entries = [
        Entry(resource_type, name, effect)
        for resource_type, arguments in table.read(provider).items()
        for name, argument in arguments.items()
        if argument.effect == effect and name.partition(".")[0] != "timeouts"
    ]
    return iter(chance.sample(entries, len(entries)))


def _before_and_after(
    provider: Provider, entry: Entry, chance: random.Random
) -> tuple[Resource, Resource] | None:
    """Two valid configurations that differ in the entry, each with the state of the first."""
    schema = provider.schema(entry.type)
    samples = samples_of(provider, entry.type, schema, shallowest(schema, MOST_ARGUMENTS))
    argument = next(each for each in schema.arguments() if ".".join(each.path) == entry.name)
    steps = list(itertools.permutations([None, *range(samples.count(argument))], 2))
    try:
        for _ in range(_MOST_ROUNDS):
            complaints = provider.validate(entry.type, samples.config([argument], 0))
            if not (wanted := _WANTED.search(" ".join(each.text for each in complaints))):
                break
            for name in wanted[2].split(",")[: 1 if wanted[1] == "one" else None]:
                samples.need(tuple(each for each in name.split(".") if not each.isdigit()))
        for step in chance.sample(steps, len(steps)):
            old, new = (samples.config([argument], choice) for choice in step)
            if old != new and not any(provider.validate(entry.type, each) for each in (old, new)):
                plan = provider.plan(entry.type, schema, None, old)
                state = as_applied(schema, plan.state, plan.is_legacy)
                same = Resource(entry.type, schema, provider.schema_version(entry.type), state, old)
                return same, same._replace(config=new)
    except (Crash, NoAnswer):
        pass
    return None


def _judged(entry: Entry, unchanged: str, changed: str) -> str:
    if "error" in (unchanged, changed):
        return "fails to plan"
    if unchanged != "noop":
        return "differs from its made-up state"
    if changed == "noop":
        return "plans no change"
    return "agrees" if changed == entry.effect else "DISAGREES"


main()
