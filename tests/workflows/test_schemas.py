"""The published schemas follow the types, and agree with the reader and with `validate`."""

import copy
import json
from pathlib import Path

from scanner.errors import InputError
from scanner.facts.decode import decode_repo
from scanner.workflows.schemas import FORMATS, write_schemas
from scanner.workflows.validate.run import problems
from tests.harness import PROJECT
from tests.schema import published, sample_facts

ABSENT = object()


def contents(directory):
    return {path.name: path.read_text("utf-8") for path in directory.iterdir()}


def test_schemas_are_in_step(tmp_path):
    write_schemas(tmp_path)
    assert contents(PROJECT / "schemas") == contents(tmp_path), "Run `make schemas`."
    for format in FORMATS:
        published(format.name).check_schema(published(format.name).schema)


def mutations(value):
    """Give copies of a document with one value replaced or one key removed."""
    keys = range(len(value)) if isinstance(value, list) else value if type(value) is dict else ()
    for key in keys:
        for other in (ABSENT, None, "hunter2", 3, True, *mutations(value[key])):
            changed = copy.copy(value)
            changed[key] = other
            if other is ABSENT:
                del changed[key]
            yield changed


def is_read(document):
    try:
        decode_repo(json.dumps(document).encode(), Path("facts.json"))
    except InputError as error:
        assert "hunter2" not in str(error)
        return False
    return True


def test_the_schema_the_reader_and_validate_agree():
    facts = sample_facts(details={"version": 1, "scanner": {"version": "1", "settings": ""}})
    facts["modules"][0]["details"] = {
        "root_reason": "cloud",
        "state": {"settings": {"hunter2": "a"}, "locking": "on"},
    }
    verdicts = set()
    for document in mutations(facts):
        found = list(problems(document, FORMATS[0]))
        assert published("facts").is_valid(document) == is_read(document) == (not found), document
        assert "hunter2" not in str(found)
        verdicts.add(not found)
    assert verdicts == {True, False}
