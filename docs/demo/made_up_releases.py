"""The demo's release snapshot. Every list is made up, so that the demo needs no network."""

from pathlib import Path

from scanner.facts.clock import now
from scanner.facts.meta import META, RELEASES_FILE, write_stored
from scanner.facts.releases import RELEASES_VERSION, Released, Releases

REGISTRY = "registry.terraform.io"
MADE_UP = [
    ("git", "github.com/acme/terraform-modules", "v1.1.0 v1.2.0 v1.3.0 v1.4.0 v1.5.0"),
    ("module", f"{REGISTRY}/terraform-aws-modules/eks/aws", "20.31.0 20.32.0"),
    ("module", f"{REGISTRY}/terraform-aws-modules/vpc/aws", "3.19.0 4.0.0 5.16.0 5.17.0"),
    ("provider", f"{REGISTRY}/hashicorp/aws", "5.80.0 5.81.0 6.0.0"),
    ("tool", "terraform", "1.9.0 1.10.0 1.11.0"),
]


def write(facts: Path) -> None:
    moment = f"{now():%Y-%m-%dT%H:%M:%SZ}"
    found = [Released(kind, address, moment, names.split()) for kind, address, names in MADE_UP]
    write_stored(facts / META / RELEASES_FILE, Releases(RELEASES_VERSION, moment, found))
