"""Turn an expansion's results into records that can be shown. All output passes through here."""

import posixpath
from collections.abc import Iterator
from typing import Any, Literal

from scanner.expansion.finding_secrets import Learner
from scanner.expansion.masking import Masked, as_data, marked_parts, masked
from scanner.expansion.results import FoundProblem, Key, Open, Planned, Results
from scanner.facts.instances import ExpandedRoot, FoundCall, Instance, Problem, Undecided
from scanner.hcl.reader.literals import unescape
from scanner.lang.values import Cause, Value
from scanner.loader.bodies import SourcePlace
from scanner.repos.tree import as_text
from scanner.secrets.values import Secrets
from scanner.terraform.addresses import QUOTED_KEY

_HIDDEN_KEY = Cause("secret", "a key", "which looks like a secret, and would show in an address")
_LONGEST_QUOTE = 500
_FIXES = {
    "variable": "Give it a value with --var {name}=VALUE, or in a --var-file.",
    "workspace": "Name the workspace with --workspace NAME.",
    "engine": 'If OpenTofu runs this code, set diff.engine = "opentofu".',
    "error": "Fix the problems of this root first.",
}


class Publisher:
    def __init__(self, results: Results, prefix: str = "", secrets: Secrets | None = None) -> None:
        """`prefix` goes before every path."""
        self._results, self._prefix = results, prefix
        self._secrets = secrets or Secrets()
        learner = Learner(self._secrets)
        for name, value in results.named:
            learner.learn(name, value)
        self._data = [as_data(each.arguments) for each in results.instances]
        for each, data in zip(results.instances, self._data, strict=True):
            self._learn("", each.arguments, data)
            self._secrets.learn_contents(data, each.resource.type)
        for unseen in results.unseen:
            self._learn("", unseen.arguments, as_data(unseen.arguments))
        learner.follow(results.changed)

    def _learn(self, name: str, value: Value, data: Any) -> None:
        self._secrets.learn(name, data)
        for part in marked_parts(value):
            self._secrets.learn(name, as_data(part), is_sensitive=True)

    def root(self, module: str, environment: str | None, environments: list[str]) -> ExpandedRoot:
        instances = [instance for _, instance in self.instances()]
        undecided = map(self.undecided, self._results.undecided.values())
        problems = map(self.problem, self._results.problems.values())
        return ExpandedRoot(
            self._shown(module),
            environment,
            instances,
            sorted(dict.fromkeys(undecided), key=lambda each: each.address),
            sorted(problems, key=lambda each: (each.file, each.line, each.message)),
            [
                FoundCall(address, *self._place(place), source, version)
                for address, place, source, version in sorted(self._results.calls.values())
            ],
            environments,
        )

    def instances(self) -> Iterator[tuple[Planned, Instance]]:
        """Give them in order. A block with a secret in a key becomes undecided in their place."""
        pairs = sorted(zip(self._results.instances, self._data, strict=True), key=_order)
        for each, data in pairs:
            resource = each.resource
            if self._has_secret_key(each):
                address = self.without_secrets(each.address)
                self._results.leave_open(Open(address, each.place, "it has", _HIDDEN_KEY))
                continue
            secrets = self._secrets.mask(data, resource.type)
            values, unknown, sensitive = masked(each.arguments, data, secrets)
            mode: Literal["managed", "data"] = "data" if resource.mode == "data" else "managed"
            instance = Instance(
                each.address,
                mode,
                resource.type,
                *self._place(each.place),
                values,
                unknown or {},
                sensitive or {},
            )
            yield each, instance

    def output(self, name: str, value: Value) -> Masked:
        data = as_data(value)
        return masked(value, data, self._secrets.mask({name: data}).get(name))

    def _shown(self, path: str) -> str:
        return as_text(
            posixpath.normpath(posixpath.join(self._prefix, path)) if self._prefix else path
        )

    def _place(self, place: SourcePlace) -> SourcePlace:
        return SourcePlace(self._shown(place.file), place.line)

    def _has_secret_key(self, instance: Planned) -> bool:
        keys = (instance.key, *(key for _, key in instance.path))
        return any(isinstance(key, str) and self._secrets.is_secret(key) for key in keys)

    def without_secrets(self, address: str) -> str:
        """Cut an address short before the first key that is a secret."""
        for key in QUOTED_KEY.finditer(address):
            if self._secrets.is_secret(unescape(key[1])):
                return address[: key.start()]
        return address

    def undecided(self, open: Open) -> Undecided:
        subject = self.without_secrets(open.cause.subject)
        if open.cause.kind == "provider" and self._secrets.is_secret(subject):
            subject = "an attribute of a resource"  # Its name was computed.
        cause = f"{subject}, {open.cause.why}"
        fix = open.fix or _FIXES.get(open.cause.kind, "").format(name=subject.removeprefix("var."))
        address = self.without_secrets(open.address)
        return Undecided(address, *self._place(open.place), f"{open.need} {cause}", cause, fix)

    def problem(self, fault: FoundProblem) -> Problem:
        message = QUOTED_KEY.sub(lambda key: self.without_secrets(key[0]), fault.clause)
        if fault.address:
            message = f"{self.without_secrets(fault.address)}: {message}"
        if fault.quoted and not self._secrets.is_secret(fault.quoted):
            message += f": {' '.join(fault.quoted.split())[:_LONGEST_QUOTE]}"
        return Problem(
            message if message.endswith((".", "!", "?")) else f"{message}.",
            *self._place(fault.place),
        )


def _order(pair: tuple[Planned, Any]) -> tuple[Any, ...]:
    """The root's own instances come first. Indexes count as numbers."""
    instance = pair[0]
    path = [(name, _key_order(key)) for name, key in instance.path]
    return path, instance.resource.address, _key_order(instance.key)


def _key_order(key: Key) -> tuple[int, str]:
    return (key, "") if isinstance(key, int) else (-1, key or "")
