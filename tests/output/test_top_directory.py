"""No sentence calls the module at the top of a repo "."."""

import json

from tests.harness import checkout, tffacts, write_tree


def needing(version):
    aws = f'aws = {{ source = "hashicorp/aws", version = "{version}" }}'
    return f"terraform {{\n  required_providers {{\n    {aws}\n  }}\n}}\n"


PROVIDER = 'provider "aws" { region = "x" }\n'
FILES = {
    "main.tf": PROVIDER + needing("< 3") + 'module "m" { source = "./m" }\n',
    "state.tf": 'terraform {\n  backend "s3" {}\n}\n',
    "db.tf": 'resource "aws_db_instance" "a" {}\noutput "o" { value = 1 }\n',
    "m/main.tf": 'resource "aws_vpc" "b" {}\n',
    "live/main.tf": PROVIDER + needing("> 4") + 'module "top" { source = "../" }\n',
}
STATE = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "a", "resources": []}


def test_each_report_says_the_top_directory():
    tffacts("scan", checkout("infra", FILES))
    write_tree(".", {"infra/db.tf": "", "state.json": json.dumps(STATE)})
    tffacts("scan", "infra", "--out", "later")
    for line, sentences in {
        "explain infra": ['"< 3" in the top directory'],
        "explain infra --module .": ["local/infra: the top directory"],
        "explain infra --module m": ["2 roots: the top directory, live"],
        "who-uses aws_vpc": ["reached from the top directory, live"],
        "state state.json --repo infra --module .": ["State of local/infra"],
        "diff facts later": ["2 roots: the top directory, live", "the top directory loses"],
    }.items():
        said = " ".join(tffacts(*line.split()).stdout.split())
        assert [each for each in sentences if each not in said] == [], said
