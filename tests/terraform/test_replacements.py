"""The replacement table that ships in the package, and the guard of the script that makes it."""

import fnmatch
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from scanner.analysis.changes.stateful_types import STATEFUL_TYPES
from scanner.terraform.replacements import Argument, argument_of, provider_versions
from tools.replacements import table
from tools.replacements.corrections import corrected

CLOUDS = ("aws", "azurerm", "google")

EFFECTS = """
replace aws_db_instance engine storage_encrypted snapshot_identifier s3_import.bucket_name
update  aws_db_instance identifier instance_class tags timeouts.create
replace aws_dynamodb_table name hash_key range_key local_secondary_index.range_key
update  aws_dynamodb_table billing_mode ttl.enabled
unknown aws_elasticache_replication_group engine engine_version
replace aws_instance ami root_block_device.encrypted
unknown aws_instance user_data root_block_device
unknown aws_opensearch_domain engine_version
replace aws_s3_bucket bucket
replace aws_security_group description
update  aws_security_group ingress ingress.cidr_blocks
replace aws_sqs_queue name
replace azurerm_storage_account name location account_tier
update  azurerm_storage_account access_tier blob_properties.versioning_enabled
unknown azurerm_storage_account account_replication_type
unknown google_bigquery_table schema
unknown google_compute_disk size
replace google_storage_bucket location custom_placement_config
update  google_storage_bucket labels versioning versioning.enabled
unknown google_storage_bucket retention_policy.is_locked
replace null_resource triggers
replace random_password length keepers
"""


def entry(address):
    resource_type, *path = address.split(".")
    return argument_of(resource_type, tuple(path))


@pytest.mark.parametrize("line", EFFECTS.strip().splitlines())
def test_effect(line):
    effect, resource_type, *names = line.split()
    found = {name: entry(f"{resource_type}.{name}").effect for name in names}
    assert found == dict.fromkeys(names, effect)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("aws_db_instance.snapshot_identifier", Argument("replace", True, False, False, None)),
        ("aws_db_instance.storage_encrypted", Argument("replace", False, False, False, False)),
        ("aws_iam_role.path", Argument("replace", False, False, False, "/")),
        ("aws_security_group.ingress", Argument("update", True, True, True, None)),
        # The schema calls it computed, but taking it out brings the default back.
        ("random_password.special", Argument("replace", False, False, False, True)),
        # The made-up provider block's values are no defaults.
        ("aws_s3_bucket.region", Argument("replace", True, False, False, None)),
        ("google_storage_bucket.project", Argument("replace", True, False, False, None)),
    ],
)
def test_whole_entry(address, expected):
    assert entry(address) == expected


@pytest.mark.parametrize(
    "address", ["aws_s3_bucket.arn", "aws_s3_bucket", "aws_none.name", "acme_thing.name", "/_x.y"]
)
def test_not_in_the_table(address):
    assert entry(address) is None


def test_every_provider_has_a_version_and_data():
    assert set(provider_versions()) == {*CLOUDS, "local", "null", "random", "tls"}
    assert all(len(table.read(name)) > 1000 for name in CLOUDS)


@pytest.mark.parametrize("provider", CLOUDS)
def test_every_stateful_type_is_covered(provider):
    types = table.read(provider)
    for pattern in STATEFUL_TYPES[provider].split():
        names = fnmatch.filter(types, f"{provider}_{pattern}")
        assert names, pattern
        for name in names:
            effects = [each.effect for path, each in types[name].items() if "timeouts" not in path]
            assert "replace" in effects, name
            assert effects.count("unknown") <= len(effects) / 3, name


@pytest.mark.parametrize("provider", CLOUDS)
def test_the_table_has_every_correction(provider):
    types = table.read(provider)
    assert [name for name, entries in types.items() if corrected(name, entries) != entries] == []


@pytest.mark.skipif(len(socket.if_nameindex()) == 1, reason="There is only loopback.")
@pytest.mark.parametrize("module", ["tools.replacements", "tools.replacements.check"])
def test_no_provider_starts_with_a_network(module, tmp_path):
    binary = tmp_path / "registry.terraform.io/hashicorp/aws/1.0.0/linux_amd64"
    binary.mkdir(parents=True)
    binary /= "terraform-provider-aws"
    binary.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\n")
    binary.chmod(0o700)
    command = [sys.executable, "-m", module, tmp_path, "aws"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 1
    assert "Run this under `unshare -rn`" in result.stderr
    assert not (tmp_path / "started").exists()
