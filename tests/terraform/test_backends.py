"""Each backend's identifying settings and locking."""

import pytest

from scanner.terraform.backends import locking, state_settings

S3 = {"bucket": "b", "key": "k"}
CLOUD = {"organization": "o", "workspaces.name": "w"}
SETTINGS = [
    ("s3", S3 | {"secret_key": "x", "region": "r"}, S3),
    ("s3", S3 | {"key": None}, {"bucket": "b"}),
    ("s3", S3 | {"workspace_key_prefix": None}, S3 | {"unresolved": "workspace_key_prefix"}),
    ("s3", S3 | {"endpoints": None}, S3 | {"unresolved": "endpoints.s3"}),
    ("s3", S3 | {"endpoints.s3": "http://u:p@h"}, S3 | {"endpoints.s3": "http://h"}),
    ("cloud", CLOUD | {"token": "x"}, CLOUD),
    ("cloud", {"organization": "o", "workspaces.tags": None}, {"organization": "o"}),
    ("pg", {"conn_str": "postgres://u:p@h/d", "schema_name": "s"}, {"schema_name": "s"}),
    ("http", {"address": "https://u:p/@w@h.example/s"}, {"address": "https://h.example/s"}),
    (
        "http",
        {"address": "http://h?sig=x"},
        {"address": "http://h?sig=***", "unresolved": "address"},
    ),
    ("swift", {"password": "x"}, {}),
]
LOCKING = [
    ("s3", {}, "unknown"),
    ("s3", {"bucket": "b", "use_lockfile": "false"}, "unknown"),
    ("s3", S3, "off"),
    ("s3", S3 | {"use_lockfile": "false", "dynamodb_table": ""}, "off"),
    ("s3", S3 | {"use_lockfile": None}, "unknown"),
    ("s3", S3 | {"dynamodb_table": None}, "unknown"),
    ("s3", S3 | {"dynamodb_table": "t"}, "on"),
    ("s3", {"use_lockfile": "true"}, "on"),
    ("gcs", {}, "on"),
    ("http", {"address": "a"}, "unknown"),
    ("http", {"lock_address": "a"}, "on"),
    ("consul", {}, "unknown"),
    ("consul", {"path": "p"}, "on"),
    ("consul", {"path": "p", "lock": "false"}, "off"),
    ("swift", {}, "unknown"),
]


@pytest.mark.parametrize(("backend", "written", "expected"), SETTINGS)
def test_state_settings(backend, written, expected):
    assert list(state_settings(backend, written).items()) == sorted(expected.items())


@pytest.mark.parametrize(("backend", "written", "expected"), LOCKING)
def test_locking(backend, written, expected):
    assert locking(backend, written) == expected
