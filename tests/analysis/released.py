"""Build release snapshots."""

from pathlib import Path

from scanner.analysis.snapshots.catalog import Catalog
from scanner.analysis.snapshots.model import Snapshots
from scanner.facts.meta import write_stored
from scanner.facts.releases import Released, Releases

VPC = "registry.terraform.io/terraform-aws-modules/vpc/aws"
THEN = "2026-01-02T03:04:05Z"


def released(kind, address, versions, **fields):
    return Released(kind, address, THEN, versions.split(), **fields)


def snapshots(*found):
    return Snapshots(Catalog(Releases(1, THEN, list(found))))


def write_releases(*found, directory="facts/meta"):
    write_stored(Path(directory, "releases.json"), Releases(1, THEN, list(found)))
