"""Find the effect of each argument of one type, in few plans.

Many arguments are changed at once, and those that the provider then blames are confirmed alone.
"""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from scanner.terraform.replacements import Argument
from tools.replacements.objects import ZEROS, is_unknown, values_at
from tools.replacements.provider import NoAnswer
from tools.replacements.samples import Choice
from tools.replacements.schema import Field, Names
from tools.replacements.settings import INHERITED
from tools.replacements.trials import Trial, Trials

Effect = Literal["replace", "update", "unknown"]


class Probe:
    """A thorough probe tries more arguments alone, and between every two of their samples."""

    def __init__(self, trials: Trials, is_thorough: bool) -> None:
        self._trials = trials
        self._is_thorough = is_thorough
        self._seen: dict[Names, set[Effect]] = defaultdict(set)
        self._removal_changes: dict[Names, bool] = {}
        self._defaults: dict[Names, Any] = {}

    def entries(self, arguments: Sequence[Field]) -> dict[Names, Argument]:
        probed = [each for each in arguments if each.path[0] != "timeouts"]
        if self._can_plan():
            for group in _groups(probed):
                blamed = self._sift(group)
                if self._is_thorough:
                    doubtful = [each for each in group if each in blamed or len(each.path) == 1]
                else:
                    doubtful = self._confirm(blamed)
                for argument in doubtful:
                    self._try_alone(argument)
        return {each.path: self._entry(each) for each in arguments}

    def _can_plan(self) -> bool:
        with contextlib.suppress(NoAnswer):
            return bool(self._trials.state(self._trials.samples.config((), None)))
        return False

    def _sift(self, group: list[Field]) -> list[Field]:
        """Note the arguments that update, and give the rest.

        A plan that replaces shows the new object, so only one that doesn't can prove an update.
        """
        if len(group) < 2:
            return group
        done = []
        try:
            for trial in self._run(group, self._chain(group)):
                if blamed := [each for each in group if trial.blames(each)]:
                    for each in blamed:
                        self._note_blame(each, trial)
                    return blamed + self._sift([each for each in group if each not in blamed])
                if trial.forcing:
                    raise NoAnswer("Some argument forces a replacement through another.")
                done.append(trial)
        except NoAnswer:
            half = len(group) // 2
            return self._sift(group[:half]) + self._sift(group[half:])
        for argument in group:
            self._note(argument, done, group)
        return [each for each in group if not self._seen[each.path]]

    def _confirm(self, blamed: list[Field]) -> list[Field]:
        """Note the arguments that replace at every step and also alone, and give the rest."""
        try:
            done = list(self._run(blamed, self._chain(blamed))) if len(blamed) > 1 else []
        except NoAnswer:
            return blamed
        doubtful = []
        for argument in blamed:
            relevant = [each for each in done if each.changes(argument) or each.names(argument)]
            if relevant and all(t.names(argument) for t in relevant) and self._replaces(argument):
                self._seen[argument.path].add("replace")
                self._note_unset(argument, done, blamed)
            else:
                doubtful.append(argument)
        return doubtful

    def _replaces(self, argument: Field) -> bool:
        with contextlib.suppress(NoAnswer):
            trial = self._trials.run([argument], None, 1)
            return bool(trial and trial.forcing)
        return False

    def _note_blame(self, argument: Field, trial: Trial) -> None:
        """If it updates when alone, its effect depends on the others."""
        if trial.changes(argument):
            self._seen[argument.path].add("replace")

    def _try_alone(self, argument: Field) -> None:
        steps = self._chain([argument])
        if self._is_thorough:
            choices = [None, *range(self._trials.samples.count(argument))]
            steps = list(itertools.permutations(choices, 2))
        seen = self._seen[argument.path]
        try:
            done = list(self._run([argument], steps))
        except NoAnswer:
            seen.add("unknown")
            return
        if not self._note(argument, done, [argument]) and "replace" in seen:
            seen.add("unknown")

    def _chain(self, group: Sequence[Field]) -> list[tuple[Choice, Choice]]:
        count = min(max(map(self._trials.samples.count, group)), 4 if self._is_thorough else 2)
        steps = [*itertools.pairwise(range(count)), (None, 0)]
        # The first sample may be the default, so the second is taken out too.
        return [*steps, *((after, before) for before, after in steps), (1, None)]

    def _run(self, group: list[Field], steps: list[tuple[Choice, Choice]]) -> Iterator[Trial]:
        return filter(None, (self._trials.run(group, *step) for step in steps))

    def _note(self, argument: Field, done: list[Trial], group: list[Field]) -> bool:
        """Say whether the trials showed anything."""
        effects: set[Effect] = {
            "replace" if trial.forcing else "update"
            for trial in done
            if trial.forcing or trial.changes(argument)
        }
        self._seen[argument.path] |= effects
        self._note_unset(argument, done, group)
        return bool(effects)

    def _note_unset(self, argument: Field, done: list[Trial], group: list[Field]) -> None:
        path = argument.path
        for trial in done:
            if trial.after is None and any(values_at(trial.prior, path)):
                self._removal_changes.setdefault(path, False)
            if trial.after is None and trial.changes(argument):
                self._removal_changes[path] = True
        if argument.nesting == "single" and not (argument.is_block or argument.is_required):
            with contextlib.suppress(NoAnswer):
                self._defaults[path] = self._default(argument, group)

    def _default(self, argument: Field, group: list[Field]) -> Any:
        if self._trials.samples.is_needed(argument.path):
            return None
        plan = self._trials.created(self._trials.samples.config(group, None))
        value = next(iter(values_at(plan.state, argument.path)), None)
        if value is None and plan.is_legacy:
            return ZEROS.get(str(argument.element))
        return None if is_unknown(value) else value

    def _entry(self, argument: Field) -> Argument:
        path = argument.path
        effect = self._effect(path)
        is_fixed = argument.is_required and self._trials.samples.count(argument) == 1
        if argument.is_block and (effect == "update" or is_fixed):
            # The block that was added had only its required parts.
            inside = {
                self._entry(each).effect for each in argument.parts.values() if each.is_settable
            }
            effect = "update" if inside <= {"update"} else "unknown"
        default = self._defaults.get(path)
        removal_changes = self._removal_changes.get(path)
        if argument.is_computed is None:
            is_computed = removal_changes is False and default is None
        else:
            is_computed = argument.is_computed and (not removal_changes or default in INHERITED)
        is_computed = is_computed and not argument.is_required
        if is_computed or default in INHERITED or not isinstance(default, str | int | float):
            default = None
        return Argument(effect, is_computed, argument.nesting == "set", argument.is_block, default)

    def _effect(self, path: Names) -> Effect:
        if path[0] == "timeouts":  # The SDKs' own block, which no resource can mark.
            return "update"
        return next(iter(self._seen[path])) if len(self._seen[path]) == 1 else "unknown"


def _groups(arguments: Sequence[Field]) -> Iterator[list[Field]]:
    """A block can't come and go while something inside it is tried."""
    yield [each for each in arguments if not each.is_block and len(each.path) == 1]
    yield [each for each in arguments if not each.is_block and len(each.path) > 1]
    blocks = [each for each in arguments if each.is_block]
    for depth in sorted({len(each.path) for each in blocks}):
        yield [each for each in blocks if len(each.path) == depth]
