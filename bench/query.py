"""`query` on ten times the instances, against a loop in Python that answers the same question."""

import gzip
import json
import sys
from pathlib import Path

from bench.measure import TFFACTS, in_turn, report, run

_ROOTS, _EACH = 10, 100
_ROOT = """
terraform {
  backend "local" {}
}
provider "aws" {
  default_tags {
    tags = { team = "data", environment = "production", cost-centre = "4711" }
  }
}
resource "TYPE" "this" {
  count               = EACH
  name                = "service-${md5("NAME${count.index}")}"
  description         = "Part ${count.index} of NAME, which is kept by the data team."
  instance_class      = "db.t4g.${["micro", "small", "large"][count.index % 3]}"
  deletion_protection = count.index % 5 == 0
  subnet_ids          = [for zone in ["a", "b", "c"] : "subnet-${md5(zone)}"]
  kms_key_id          = timestamp()
  tags                = { Name = "part-${count.index}", application = "NAME" }
  backup {
    retention_days = count.index % 30
    window         = "03:00-04:00"
  }
}
"""
_TYPES = ["aws_db_instance", "aws_s3_bucket", "aws_sqs_queue", "aws_iam_role", "aws_sns_topic"]
_UNPROTECTED = """
select owners, count(*) from instances
where type = 'aws_db_instance' and (args->>'deletion_protection') is distinct from 'true'
  and (unknown->>'deletion_protection') is null
group by all
"""
_STATUS = "select arg_status(instances, 'backup[0].window'), count(*) from instances group by all"
_LOOP = """
import gzip, json, pathlib, sys
found = 0
for path in pathlib.Path(sys.argv[1]).glob("instances/*.gz"):
    for row in map(json.loads, gzip.open(path)):
        if row.get("type") == "aws_db_instance" and "deletion_protection" not in row["unknown"]:
            found += not row["args"].get("deletion_protection")
"""


def query(scratch: Path) -> None:
    print(f"query, on repos of {_ROOTS * _EACH:,} instances; CPU time against the smaller org")
    sample = _scan_sample(scratch)
    small, large = (_copies(sample, scratch / str(repos), repos) for repos in (100, 1_000))
    tenth, whole, status, loop = in_turn(
        [
            [*TFFACTS, "query", _UNPROTECTED, "--facts", small],
            [*TFFACTS, "query", _UNPROTECTED, "--facts", large],
            [*TFFACTS, "query", _STATUS, "--facts", large],
            [sys.executable, "-c", _LOOP, large],
        ]
    )
    report("100,000 instances", tenth)
    report("1,000,000 instances", whole, tenth)
    report("  arg_status of every one", status, tenth)
    report("  a loop with gzip and json", loop, tenth)


def _scan_sample(scratch: Path) -> Path:
    for number in range(_ROOTS):
        text = _ROOT.replace("TYPE", _TYPES[number % len(_TYPES)]).replace("EACH", str(_EACH))
        root = scratch / "src" / f"m{number}"
        root.mkdir(parents=True)
        (root / "main.tf").write_text(text.replace("NAME", root.name), encoding="utf-8")
    facts = scratch / "sample"
    run(*TFFACTS, "scan", scratch / "src", "--repo", "acme/sample", "--values", "--out", facts)
    return facts


def _copies(sample: Path, facts: Path, repos: int) -> Path:
    """Copy one repo's facts and instances under new names."""
    document = json.loads((sample / "acme__sample.json").read_bytes())
    stored = gzip.decompress((sample / "instances/acme__sample.jsonl.gz").read_bytes())
    first, _, rest = stored.partition(b"\n")
    header, packed = json.loads(first), gzip.compress(rest, compresslevel=6)
    assert header["instances"] == _ROOTS * _EACH
    (facts / "instances").mkdir(parents=True)
    for number in range(repos):
        name, stem = {"repo": f"acme/service-{number}"}, f"acme__service-{number}"
        (facts / f"{stem}.json").write_text(json.dumps(document | name))
        opening = gzip.compress(json.dumps(header | name).encode() + b"\n")
        (facts / "instances" / f"{stem}.jsonl.gz").write_bytes(opening + packed)
    return facts
