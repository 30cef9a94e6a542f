"""Secrets are masked, and nothing else is."""

import random

import pytest

from scanner.secrets.urls import mask_secrets
from scanner.terraform.sources import normalize_address, parse_source

PASSWORD_PLACES = [
    "git::https://ci:§@git.example/a/b.git?ref=vpc@1.2.0",
    "git::ssh://me@acme.example:§@git.example:22/a/b.git",
    "https://ci:§@10.1.2.3/vpc-1.2.0.zip",
    "hg::https://ci:§@hg.example/a",
    "ci:§@github.com/a/b",
]
TOKEN_PLACES = [
    "git::https://§@github.com/a/b.git",
    "git::https://§:x-oauth-basic@github.com/a/b.git",
    "git@github.com:a/b.git?sshkey=§&ref=main",
    "https://x.example/a.zip?X-Amz-Credential=§&X-Amz-Date=1&X-Amz-Signature=§",
    "https://x.example/a.zip?sv=1&sig=§",
    "https://x.example/a.zip?key=§",
    "s3::https://s3.amazonaws.com/b/a.zip?aws_access_key_id=§&aws_access_token=§",
    '"git::https://x:§@host/${var.a}.git"',
    '"git::https://${var.user}:§@${var.host}/a.git?private_token=§"',
    'var.a ? "https://x:§@one/a" : "https://y:§@two/b"',
    '"${var.a ? "https://x:§@one/a" : local.b}"',
    'git::https://%{ if var.k != "" }x:§@%{ else }git@%{ endif }host/a.git',
]
NO_SECRET = [
    "git::https://acme@dev.azure.com/acme/p/_git/m",
    "git::https://AcmePlatformEngineering@bitbucket.org/a/b.git",
    "git::ssh://APKAEIBAERJR2EXAMPLE@git-codecommit.us-east-1.amazonaws.com/v1/repos/a",
    "git@github.com:a/b.git?ref=vpc@1.2.0",
    "git::ssh://git@host:7999/a/b.git?ref=vpc@v1.2.0",
    "https://x.example:8443/vpc@1.2.0/vpc.zip?key=modules/vpc&token=",
    '"git::https://x:${var.token}@host/a.git?sshkey=${filebase64("a/b")}"',
    '"git::https://${var.token}:x-oauth-basic@host/a.git"',
    '"git::https://x:${var.a ? var.b : var.c}@host/a.git"',
    '"git::https://x:${trimspace("${var.token}")}@host/a.git"',
    'git::https://%{ if var.k != "" }oauth2:${var.k}@%{ else }git@%{ endif }host/a.git',
    'git::https://host/a.git?%{ if var.k != "" }sshkey=${var.k}%{ else }depth=1%{ endif }',
    "<<EOT\nhttps://host/a.zip?token=${var.token}\nEOT",
    'format("git::https://x:%s@host/a.git", var.token)',
    'join("", ["https://x:", var.token, "@host.example/a"])',
]


@pytest.mark.parametrize(
    "start",
    ["git::https//", "https//", "git::https:/", "git::https:///", "git::https;//", "https:\\\\"],
)
def test_a_login_after_a_mistyped_scheme(start):
    for login in ("ci:SECRET", "ci:SEC/RET", "ghp_SECRET", "0123456789abcdefSECRET"):
        assert "SEC" not in str(parse_source(f"{start}{login}@git.example/x.git?ref=v1"))


@pytest.mark.parametrize(
    ("query", "stored"),
    [
        ("key=SECRET", "key=***"),
        ("key=swordfish&archive=zip", "key=***&archive=zip"),
        ("x-functions-key=SECRET&code=SECRET", "x-functions-key=***&code=***"),
        ("t=SECRET&k=hunter2", "t=(omitted)&k=(omitted)"),
        ("raw=true&sv=2024-01-01&versionId=3HL4kqtJ", "raw=true&sv=2024-01-01&versionId=3HL4kqtJ"),
    ],
)
def test_a_parameter_that_tffacts_does_not_know(query, stored):
    source = parse_source(f"https://x.example/m.zip?{query}")
    assert source.written == f"https://x.example/m.zip?{stored}"
    assert source == parse_source(source.written)
    assert source.address == "x.example/m.zip"


@pytest.mark.parametrize("text", NO_SECRET)
def test_text_without_a_secret_is_unchanged(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize("place", PASSWORD_PLACES + TOKEN_PLACES)
def test_no_planted_secret_survives(place):
    rng = random.Random(place)
    masked = place.replace("§", "***")
    odd = "@/:?#&=%!$ \"'\\" if place in PASSWORD_PLACES else ""
    for _ in range(300):
        secret = "Zq9" + "".join(rng.choices("abcXYZ0123" + odd, k=20))
        if "://" not in secret:
            source = parse_source(place.replace("§", secret))
            assert source == parse_source(masked), secret
            assert source.written == masked
            assert normalize_address(source.address) == source.address
