"""Which settings name one state."""

import pytest

from scanner.terraform.state_identity import reads, state_identity


def state(text, repo="acme/infra", directory="live"):
    backend, *pairs = text.split()
    settings = dict(pair.split("=", 1) for pair in pairs)
    return state_identity(backend, settings, repo=repo, directory=directory)


S3 = "s3 bucket=acme key=k"
CLOUD = "cloud organization=acme workspaces.name=app-prod"

# Each label, with every spelling of that state.
STATES = {
    "s3://acme/k": [S3, f"{S3} workspace_key_prefix=env:", f"{S3} endpoint=s3.amazonaws.com"],
    "s3://acme/k (workspaces under w)": [f"{S3} workspace_key_prefix=w"],
    "s3://acme/k at minio": [f"{S3} endpoint=minio", f"{S3} endpoints.s3=https://MINIO/"],
    "gs://acme/a/b": ["gcs bucket=acme prefix=a/b", "gcs bucket=acme prefix=/a/b/"],
    "azurerm://acme/c/k": ["azurerm storage_account_name=acme container_name=c key=k"],
    "remote://app.terraform.io/acme/app-prod": [
        CLOUD,
        "remote hostname=app.terraform.io organization=acme workspaces.name=app-prod",
    ],
    "remote://app.terraform.io/acme/app-*": ["remote organization=acme workspaces.prefix=app-"],
    "remote://tfe/acme/app-prod": [f"{CLOUD} hostname=tfe"],
    "https://example.com/s": ["http address=https://example.com/s"],
    "consul://c/p in dc": ["consul address=c path=p datacenter=dc"],
    "kubernetes://prod/default/s": [
        "kubernetes config_context=prod secret_suffix=s",
        "kubernetes config_context=prod secret_suffix=s namespace=default",
    ],
    "oss://acme/env:/k": ["oss bucket=acme key=k", "oss bucket=acme key=k prefix=env:"],
    "cos://acme/p/terraform.tfstate": ["cos bucket=acme prefix=p"],
    "oci://n/b/k": ["oci namespace=n bucket=b key=k"],
    "local://acme/infra/live/terraform.tfstate": ["local", "local path=./terraform.tfstate"],
}


@pytest.mark.parametrize("label", STATES)
def test_spellings_of_one_state(label):
    [only] = set(map(state, STATES[label]))
    assert only.label == label


@pytest.mark.parametrize(
    "text",
    [
        *("s3", "gcs", "azurerm", "cloud", "remote", "http", "consul", "oss", "oci", "etcd"),
        "s3 bucket=acme",
        "s3 key=k",
        "s3 bucket=UPDATE_ME key=k",
        "s3 bucket=replace-me key=k",
        "s3 bucket=acme key={{name}}",
        f"{S3} unresolved=workspace_key_prefix",
        "gcs bucket=acme",
        "gcs bucket=MY_BUCKET prefix=p",
        "azurerm storage_account_name=ACCOUNT container_name=c key=k",
        "cloud organization=acme",
        "cloud workspaces.name=app",
        "consul path=p",
        "kubernetes secret_suffix=s config_path=~/.kube/config",
        "pg schema_name=s",
        "local unresolved=path",
    ],
)
def test_no_identity(text):
    assert state(text) is None


def test_local_paths_start_from_their_directory():
    assert state("local") != state("local", directory="other")
    assert state("local") != state("local", repo="acme/other")
    assert state("local") == state("local path=../live/terraform.tfstate", directory="app")


@pytest.mark.parametrize(
    ("reader", "writer", "expected"),
    [
        (S3, S3, True),
        (S3, f"{S3} workspace_key_prefix=w", True),
        (f"{S3} workspace_key_prefix=v", f"{S3} workspace_key_prefix=w", False),
        (S3, f"{S3}2", False),
        (CLOUD, "remote organization=acme workspaces.prefix=app-", True),
        (CLOUD, "remote organization=acme workspaces.prefix=db-", False),
    ],
)
def test_reads(reader, writer, expected):
    assert reads(state(reader), state(writer)) is expected
