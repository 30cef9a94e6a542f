"""Sources in every spelling give one address, and aliases join addresses."""

import json
import random
from pathlib import Path

import pytest

from scanner.terraform.sources import alias_table, apply_alias, normalize_address, parse_source

CASES = json.loads((Path(__file__).parents[1] / "data" / "sources.json").read_text())
AZURE = "dev.azure.com/acme/net/_git/net"
S3 = "a.b.s3.amazonaws.com/vpc.zip"
CODECOMMIT = "git-codecommit.eu-west-1.amazonaws.com/v1/repos/mods"
GCS = "www.googleapis.com/storage/v1/b/vpc.zip"
SPELLINGS = [
    (
        "app.terraform.io:443/Acme/vpc/aws//a/./b/",
        "private_registry",
        "app.terraform.io/acme/vpc/aws//a/b",
    ),
    ("github.com/acme/mods/aws//VPC", "git", "github.com/acme/mods//aws/VPC"),
    ("git::ssh://git@ssh.github.com:443/acme/vpc.git", "git", "github.com/acme/vpc"),
    ("git::ssh://git@github.com:acme/vpc.git", "git", "github.com/acme/vpc"),
    ("git@git.example:123/vpc.git", "git", "git.example/123/vpc"),
    ("git::file:///srv/Mods.git//vpc", "git", "/srv/Mods//vpc"),
    ("git::acme@vs-ssh.visualstudio.com:v3/acme/net/net", "git", AZURE),
    ("git::https://acme.visualstudio.com/DefaultCollection/_git/Net", "git", AZURE),
    ("git::https://u:p/a@ss@git.example/vpc.git", "git", "git.example/vpc"),
    ("s3::https://a.b.s3.dualstack.eu-west-1.amazonaws.com/vpc.zip", "s3", S3),
    ("s3.eu-west-1.amazonaws.com/a.b/vpc.zip", "s3", S3),
    ("gcs::https://storage.googleapis.com/b/vpc.zip", "gcs", GCS),
    (
        "s3::https://s3.amazonaws.com/b/0.13.0/v-1.2.0.zip",
        "s3",
        "b.s3.amazonaws.com/0.13.0/v-*.zip",
    ),
    ("https://x.example:443/vpc-1.2.0-linux.zip", "http", "x.example/vpc-*-linux.zip"),
    ("https://x.example/10.1.2.3/vpc.zip", "http", "x.example/10.1.2.3/vpc.zip"),
    ("https://github.com/a/b/archive/main.zip//*", "http", "github.com/a/b/archive/main.zip//*"),
    ("https://x.execute-api.amazonaws.com/vpc", "http", "x.execute-api.amazonaws.com/vpc"),
    ("git::codecommit::eu-west-1://ops@Mods", "git", CODECOMMIT),
    ("git::https://git-codecommit.eu-west-1.amazonaws.com/v1/repos/Mods", "git", CODECOMMIT),
    (
        "oci://Reg.example:5000/a/b/c//d?digest=sha256:ab",
        "private_registry",
        "reg.example:5000/a/b/c//d",
    ),
]
UNKNOWN = ["", ".", "a/b/AWS", "a/b/c?ref=1", "a/b/c//../x", "github.com/a", "C:\\m", "./${var.a}"]
REFS = {
    "vpc@1.2.0": "exact",
    "v1.2.0+b1": "exact",
    "f" * 64: "exact",
    "refs/heads/v1.2.0": "range",
    "v1": "range",
    "1.2.x": "range",
    "abc123": "range",
}
FRAGMENTS = [
    *'/:@?&=#.*\\"[]%\n\0 é\udc80',
    *["//", "://", "::", "git", "s3", "gcs", "https", "github.com", "a", "1.2.3", "${", "}"],
    *[".s3.amazonaws.com", "storage.googleapis.com", ".zip", "ref=", "token=", "../"],
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_recorded_cases(case):
    source = parse_source(case["source"], case.get("version", ""))
    assert source == tuple(case["expect"].values())
    assert normalize_address(case["source"]) == source.address
    assert normalize_address(source.address) == source.address


@pytest.mark.parametrize(("written", "kind", "address"), SPELLINGS)
def test_spellings(written, kind, address):
    assert parse_source(written)[1:3] == (kind, address)
    assert normalize_address(address) == address


@pytest.mark.parametrize("written", UNKNOWN)
def test_unknown_sources_keep_their_text(written):
    assert parse_source(written, "1.2.3") == (written, "unknown", written, "", "none")


@pytest.mark.parametrize(("ref", "pinned"), REFS.items())
def test_refs(ref, pinned):
    assert parse_source(f"github.com/a/b?ref={ref}")[3:] == (ref, pinned)


def test_local_addresses_start_at_the_repo_root():
    assert parse_source("../../modules/vpc", directory="live/prod").address == "modules/vpc"
    assert parse_source("../../x", directory="live").address == "../x"


def test_aliases():
    table = alias_table(
        {
            "git@git.example:Plat/vpc.git?ref=v1.0.0": "acme/vpc/aws",
            "git.example/plat/vpc//old": "github.com/acme/old",
            "b.s3.amazonaws.com/vpc/*/vpc.zip": "github.com/acme/mods//vpc",
        }
    )
    expected = {
        "git.example/plat/vpc": "registry.terraform.io/acme/vpc/aws",
        "git.example/plat/vpc//nat": "registry.terraform.io/acme/vpc/aws//nat",
        "git.example/plat/vpc//old": "github.com/acme/old",
        "git.example/plat/vpc2": "git.example/plat/vpc2",
        "b.s3.amazonaws.com/vpc/*/vpc.zip//nat": "github.com/acme/mods//vpc/nat",
    }
    assert {address: apply_alias(address, table) for address in expected} == expected


def test_any_text_is_a_source():
    rng = random.Random(1)
    for _ in range(10_000):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randrange(12)))
        source = parse_source(text, text)
        assert source.written == text or "***" in source.written or "(omitted)" in source.written
        assert (source.pinned == "") == (source.kind == "local")
        assert normalize_address(normalize_address(text)) == normalize_address(text)


def test_a_long_version_after_many_others():
    others, version = "1.1.1/" * 10_000, "1.1." + "2" * 100_000
    source = parse_source(f"https://example.com/{others}{version}.zip")
    assert (source.address, source.version) == (f"example.com/{others}*.zip", version)
