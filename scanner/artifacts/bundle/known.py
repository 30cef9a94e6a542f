"""Collect every value that some part of a plan shows to be a secret."""

import re
from collections.abc import Iterator
from typing import Any

from scanner.artifacts.bundle.encodings import json_document, plain_of_base64, readings
from scanner.artifacts.bundle.marks import SchemaMarks, mask_of, under
from scanner.artifacts.bundle.names import (
    credential_keys,
    credential_positions,
    is_credential,
    is_description,
)
from scanner.artifacts.bundle.texts import is_placeholder, named_credentials, url_passwords
from scanner.artifacts.plan_json import Plan

Marked = tuple[Any, Any]
"""A value and its mask."""

# The keys of a sensitive object are mostly attribute names, which occur everywhere.
_GENERATED_KEY = re.compile(r"(?![a-z0-9]{1,12}(?:_[a-z0-9]{1,12})+$)(?=\D*+\d).{10}", re.DOTALL)
_JSON_VALUE = re.compile(r'(?<!\\)"([^"\\\s,:]++)"\s*+[,}\]]')
_LONG_PART = re.compile(r"\S{16,}")


def marked_values(plan: Plan, schemas: SchemaMarks) -> Iterator[Marked]:
    """Give the values of all resources and outputs, before and after."""
    deferred = [each.resource_change for each in plan.deferred_changes]
    for resource in (*plan.resource_changes, *plan.resource_drift, *deferred):
        change = resource.change
        yield change.before, mask_of(resource, change.before, change.before_sensitive, schemas)
        yield change.after, mask_of(resource, change.after, change.after_sensitive, schemas)
    for name, change in plan.output_changes.items():
        yield {name: change.before}, {name: change.before_sensitive}
        yield {name: change.after}, {name: change.after_sensitive}
    for state in (plan.planned_values, plan.prior_state.values):
        for name, output in state.outputs.items():
            yield {name: output.value}, output.sensitive and {name: True}
        for module in state.root_module.modules():
            for each in module.resources:
                yield each.values, mask_of(each, each.values, each.sensitive_values, schemas)


class Collector:
    def __init__(self) -> None:
        self.secrets: set[str] = set()
        self._searched: set[str] = set()

    def search(self, value: Any, mask: Any = None) -> None:
        if mask is True:
            self._take(value, marked=True)
            mask = None
        if isinstance(value, str):
            self._search_text(value)
        elif isinstance(value, dict):
            for key in credential_keys(value):
                self._take(value[key], marked=False)
            for key, member in value.items():
                if member:
                    self.search(member, mask and under(mask, key))
        elif isinstance(value, list):
            for at in credential_positions(value):
                self._take(value[at], marked=False)
            for at, item in enumerate(value):
                self.search(item, mask and under(mask, at))

    def _search_text(self, text: str) -> None:
        if text in self._searched:
            return
        self._searched.add(text)
        if (document := json_document(text)) is not None:
            self.search(document)
            return
        for reading in readings(text):
            self.secrets.update(url_passwords(reading))
            # Prose has "token: expired" too, and plain words are no evidence against other values.
            self.secrets.update(each for each in named_credentials(reading) if not _is_word(each))

    def _take(self, value: Any, *, marked: bool) -> None:
        """A name is weaker evidence than a mark, so it doesn't cover what describes a secret."""
        if isinstance(value, dict):
            for key, member in value.items():
                if marked and _GENERATED_KEY.match(key):
                    self.secrets.add(key)
                if marked or is_credential(key) or not is_description(key):
                    self._take(member, marked=marked)
        elif isinstance(value, list):
            for item in value:
                self._take(item, marked=marked)
        elif isinstance(value, str):
            if marked or not is_placeholder(value):
                self.secrets.update(filter(None, (value, plain_of_base64(value))))
                self.secrets.update(_long_parts(value))
        elif value is not None and not isinstance(value, bool):
            self.secrets.add(number_text(value))


def _long_parts(secret: str) -> Iterator[str]:
    """Give the lines or JSON strings of a secret that can be recognised without the rest."""
    if json_document(secret) is not None:
        parts = _JSON_VALUE.findall(secret)
    else:
        parts = secret.splitlines() if "\n" in secret else []
    for part in map(str.strip, parts):
        if _LONG_PART.fullmatch(part) and not part.isalpha() and not is_placeholder(part):
            yield part


def _is_word(text: str) -> bool:
    return len(text) < 12 and text.isalpha() and text[1:].islower()


def number_text(number: float) -> str:
    """Write a number as Terraform does in a string."""
    return str(number).removesuffix(".0")
