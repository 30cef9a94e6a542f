"""Hold a document to its published schema, with plain jsonschema as a user would."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from tests.harness import PROJECT


@cache
def published(name):
    path = PROJECT / "schemas" / f"{name}.schema.json"
    return Draft202012Validator(json.loads(path.read_bytes()))


def assert_valid(document, name):
    published(name).validate(document)


def sample_facts(version=2, **changes):
    """Give a frozen facts file from another writer, with top-level keys replaced."""
    path = PROJECT / "tests" / "data" / "formats" / f"facts-{version}.json"
    return json.loads(path.read_bytes()) | changes
