"""The mask of a root's values covers its secrets, and little else."""

import json

import pytest

from scanner.secrets.values import Secrets
from tests.bundle.test_sanitize import CREDENTIALS, FORMS, HARMLESS, INNOCENT, SECRET, TELLING

KMS_KEY = "projects/p/locations/eu/keyRings/r/cryptoKeys/k"
MASKS = [
    ({"name": "db", "tags": {"team": "data"}, "ports": [80, 443]}, {}),
    ({"password": "x", "pin_token": 8472, "engine": "pg"}, {"password": True, "pin_token": True}),
    ({"password": None, "token": True, "secret": "", "secrets": [], "auth": [{"on": False}]}, {}),
    ({"secret": "arn:aws:secretsmanager:eu-west-1:1:secret:a", "encryption_key": KMS_KEY}, {}),
    ({"secret": [{"name": "db", "version": 2, "data": "x"}]}, {"secret": [{"data": True}]}),
    ({"passwords": {"app_user": "x"}}, {"passwords": {"app_user": True}}),
    (
        {"env": [{"name": "TEAM", "value": "data"}, {"name": "DB_PASSWORD", "value": "x"}]},
        {"env": [False, {"value": True}]},
    ),
    ({"args": ["--token", "x", "-v"]}, {"args": [False, True, False]}),
    ({"task": json.dumps([{"name": "API_KEY", "value": "x"}])}, {"task": True}),
    ({"task": json.dumps({"secrets": [{"name": "API_KEY", "valueFrom": "/ci/key"}]})}, {}),
    ({"by_url": {"postgres://app:pw@db/x": 1}}, {"by_url": True}),
]


@pytest.mark.parametrize(("values", "mask"), MASKS)
def test_masks(values, mask):
    assert Secrets().mask(values) == mask


def test_names_and_texts_are_judged_as_in_a_bundle():
    secrets = Secrets()
    assert list(secrets.mask(dict.fromkeys(CREDENTIALS + HARMLESS, "x"))) == CREDENTIALS
    assert list(filter(secrets.is_secret, TELLING + INNOCENT)) == TELLING


@pytest.mark.parametrize(
    ("name", "value", "is_sensitive"),
    [
        ("word", {"a": [SECRET]}, True),
        ("db_password", SECRET, False),
        ("settings", [{"apiKey": SECRET, "region": "eu-west-1"}], False),
    ],
)
def test_copies_of_a_learnt_secret(name, value, is_sensitive):
    secrets, copies = Secrets(), [form(SECRET) for form in FORMS]
    assert secrets.mask({"copies": copies}) == {}
    secrets.learn(name, value, is_sensitive=is_sensitive)
    assert secrets.mask({"copies": copies, "in": "eu-west-1"}) == {"copies": [True] * len(copies)}
    assert secrets.is_secret(f"The key {SECRET} is repeated.")


def test_ordinary_values_and_descriptions_hide_nothing_else():
    secrets = Secrets()
    secrets.learn("words", ["a", "plum", "postgres", 5432, True], is_sensitive=True)
    secrets.learn("secret_id", "ledger-db")
    secrets.learn("secret", {"name": "orders-db"})
    secrets.learn("encryption_key", KMS_KEY)
    shown = ["a", "plum", "plum tree", "postgres", 5432, "ledger-db", "orders-db", KMS_KEY]
    assert secrets.mask({"input": shown}) == {}


def test_a_key_in_a_map_of_secrets_is_a_name_unless_it_was_a_secret_first():
    secrets = Secrets()
    secrets.learn("secrets", {"ledger-db": {"value": SECRET}})
    secrets.learn("bindings", [{"secret": "ledger-db"}])
    secrets.learn("passwords_by_value", {SECRET: True})
    assert not secrets.is_secret("ledger-db/v1")
    assert secrets.is_secret(SECRET)
    secrets.learn("marked", "ledger-db", is_sensitive=True)
    assert secrets.is_secret("ledger-db")


@pytest.mark.parametrize(
    ("resource_type", "values", "mask"),
    [
        ("azurerm_key_vault_secret", {"name": "a", "value": "x"}, {"value": True}),
        ("github_actions_secret", {"plaintext_value": "x"}, {"plaintext_value": True}),
        ("kubernetes_secret_v1", {"data": {"a": "x"}, "type": "tls"}, {"data": {"a": True}}),
        ("vault_generic_secret", {"data_json": "{}", "path": "a"}, {"data_json": True}),
        (
            "helm_release",
            {"set_sensitive": [{"name": "a", "value": "x"}]},
            {"set_sensitive": [{"value": True}]},
        ),
        ("kubernetes_config_map", {"data": {"a": "x"}}, {}),
    ],
)
def test_what_a_type_keeps_as_a_secret(resource_type, values, mask):
    assert Secrets().mask(values, resource_type) == mask
