"""Small repos, each with the findings that it should give: rule, module, subject and place."""

LOCK = ".terraform.lock.hcl"


def root(*lines, backend='backend "s3" {}', version='required_version = ">= 1"'):
    return "\n".join(["terraform {", backend, version, "}", *lines, ""])


def s3(key, setting="use_lockfile = true"):
    return root(backend=f'backend "s3" {{\nbucket = "acme"\nkey = "{key}"\n{setting}\n}}')


def call(name, source):
    return f'module "{name}" {{ source = "{source}" }}\n'


def aws(version):
    entry = f'aws = {{ source = "hashicorp/aws", version = "{version}" }}'
    return f"terraform {{\nrequired_providers {{\n{entry}\n}}\n}}\n"


def locked(version, host="registry.terraform.io"):
    return f'provider "{host}/hashicorp/aws" {{ version = "{version}" }}\n'


PROVIDER = 'provider "aws" { region = "eu-west-1" }\n'
BUCKET = 'resource "aws_s3_bucket" "a" {}\n'
BROKEN = "locals { a = }\n"
TAGS = ("v1.2.0", "5.12", "v2", "tags/stable", "vpc/v1.2", "2024-01-31", "abc1234", "ab12")

CASES = {
    "broken": (
        {"main.tf": BROKEN * 2, "b.tf": 'module "a" {}'},
        ["error parse-error . b.tf b.tf:1", "error parse-error . main.tf main.tf:1"],
    ),
    "calls": (
        {
            "a/main.tf": call("secret", "git::https://ci:hunter2@example.com/a.git?ref=v1.0.0")
            + call("loose", "acme/vpc/aws")
            + call("branch", "github.com/acme/vpc?ref=main")
            + call("head", "github.com/acme/vpc?ref=refs/heads/5.12")
            + call("odd", "${var.source}")
            + "".join(call(f"t{n}", f"github.com/acme/vpc?ref={t}") for n, t in enumerate(TAGS))
        },
        [
            "error module-credentials a secret a/main.tf:1",
            "warning module-branch-ref a branch a/main.tf:3",
            "warning module-branch-ref a head a/main.tf:4",
            "warning module-unpinned a loose a/main.tf:2",
            "note module-source-unknown a odd a/main.tf:5",
        ],
    ),
    "missing": (
        {
            "main.tf": call("gone", "./gone")
            + call("outside", "../other")
            + call("ignored", "./examples/a")
            + call("hidden", "./.vendor/a")
            + call("tofu", "./tofu"),
            "examples/a/main.tf": "",
            ".vendor/a/main.tf": "",
            "tofu/main.tofu": "",
        },
        ["error module-missing . gone main.tf:1"],
    ),
    "committed": (
        {"a/main.tf": "", "a/old/x.tfstate": "{}", "CODEOWNERS": "* @acme/all\n/a/ @acme/a\n"},
        ["error state-committed a/old a/old/x.tfstate a/old/x.tfstate:None"],
    ),
    "conflict-through-a-cycle": (
        {
            "main.tf": root(aws("~> 4.0"), call("a", "./a")),
            LOCK: locked("4.1.0"),
            "a/main.tf": call("b", "../b") + aws(">= 3"),
            "b/main.tf": call("a", "../a") + aws(">= 5"),
        },
        ["error provider-conflict . hashicorp/aws main.tf:7"],
    ),
    "no-conflict": (
        {
            "main.tf": root(aws("~> 4.0"), call("a", "./a"), call("b", "./b")),
            "a/main.tf": aws(">= 5").replace("hashicorp/", "fork/"),
            "b/main.tf": aws("nonsense"),
            "uncalled/main.tf": aws(">= 5"),
        },
        [],
    ),
    "locks": (
        {
            "old/main.tf": root(call("a", "../child")),
            f"old/{LOCK}": locked("4.1.0"),
            "child/main.tf": aws(">= 5"),
            "both/main.tf": root(aws(">= 5")),
            f"both/{LOCK}": locked("4.1.0") + locked("5.1.0", "registry.opentofu.org"),
            "none/main.tf": root(aws(">= 5")),
            "no-providers/main.tf": root(),
        },
        [
            "error lock-mismatch old hashicorp/aws old/main.tf:1",
            f"note lock-missing none {LOCK} none/main.tf:1",
        ],
    ),
    "unconstrained": (
        {
            "bare/main.tf": root(BUCKET, version=""),
            "inherits/main.tf": PROVIDER + call("a", "../library"),
            "library/main.tf": PROVIDER + call("a", "../child"),
            "child/main.tf": root(aws(">= 5"), backend=""),
            "remote/main.tf": PROVIDER + call("a", "../wrapper"),
            "wrapper/main.tf": PROVIDER + call("a", "github.com/acme/vpc?ref=v1.0.0"),
        },
        [
            "warning provider-unconstrained bare hashicorp/aws bare/main.tf:5",
            "warning terraform-unconstrained bare terraform bare/main.tf:1",
            "note provider-unconstrained remote hashicorp/aws remote/main.tf:1",
            "note terraform-unconstrained remote terraform remote/main.tf:1",
        ],
    ),
    "language": (
        {"main.tf": root('language {\ncompatible_with { opentofu = ">= 1.12" }\n}', version="")},
        [],
    ),
    "lost-blocks": (
        {
            "a/main.tf": PROVIDER + call("a", "../child"),
            "child/versions.tf": BROKEN,
            "b/main.tf": PROVIDER,
            "b/versions.tofu": "",
            "c/main.tf": s3("c", "") + call("a", "acme/vpc/aws") + aws("> 2, < 1"),
            "c/override.tf": BROKEN,
            "d/main.tf": s3("d", "use_lockfile = = true"),
        },
        [
            "error parse-error c c/override.tf c/override.tf:1",
            "error parse-error child child/versions.tf child/versions.tf:1",
            "error parse-error d d/main.tf d/main.tf:5",
        ],
    ),
    "states": (
        {
            "a/main.tf": s3("one"),
            "b/main.tf": s3("two", ""),
            "c/main.tf": root(),
            "d/main.tf": root(backend='backend "local" {}'),
            "e/main.tf": root(backend='backend "local" {}'),
        },
        [
            "warning state-shared a s3://acme/one a/main.tf:2",
            "warning state-unlocked b s3://acme/two b/main.tf:2",
        ],
    ),
    "states-too": (
        {
            "main.tf": s3("one"),
            "reader/main.tf": 'data "terraform_remote_state" "net" {\nbackend = "s3"\n'
            'config = { bucket = "acme", key = "two" }\n}\n',
        },
        ["warning state-shared . s3://acme/one main.tf:2"],
    ),
}
