"""Which git tags name a release, and of which component."""

import pytest

from scanner.terraform.tags import parse_tag


@pytest.mark.parametrize(
    ("tag", "component", "version"),
    [
        ("v1.2.0", "", "1.2.0"),
        ("V1.2.0", "", "1.2.0"),
        ("5.12", "", "5.12.0"),
        ("tags/1.2.0-rc.1", "", "1.2.0-rc.1"),
        ("1.2.0-1.2.3", "", "1.2.0-1.2.3"),
        ("refs/tags/vpc/v1.2.0", "vpc", "1.2.0"),
        ("vpc-v1.2.0", "vpc", "1.2.0"),
        ("modules/s3-bucket@1.2", "modules/s3-bucket", "1.2.0"),
        ("k8s-1.29-v2.0.0", "k8s-1.29", "2.0.0"),
    ],
)
def test_releases(tag, component, version):
    found = parse_tag(tag)
    assert (found.component, str(found.version)) == (component, version)


@pytest.mark.parametrize(
    "tag", ["", "main", "v1", "20240101", "1.2.3.4", "vpc1.2.0", "refs/heads/1.2.0"]
)
def test_anything_else(tag):
    assert parse_tag(tag) is None
