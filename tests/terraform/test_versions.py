"""Reading and ordering version numbers."""

from itertools import combinations

import pytest

from scanner.terraform.versions import Version, parse_version

ASCENDING = """
    0.9.0 1.0.0-1 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2
    1.0.0-beta.11 1.0.0-rc1 1.0.0 1.0.1+x 1.2.0 1.10.0 2.0.0-rc1 2.0.0
"""


def test_order():
    for lower, higher in combinations(map(parse_version, ASCENDING.split()), 2):
        assert lower < higher
        assert not higher <= lower


def test_spellings():
    assert parse_version("v1.2") == parse_version("1.2.0+x") == Version(1, 2)
    assert str(parse_version("v1.2.3-rc.1+b5")) == "1.2.3-rc.1+b5"


@pytest.mark.parametrize(
    "text", ["", "main", "1.", "1.x", "1.2.3.4", "1.2.3-", "1.2.3\n", "\u0661", "9" * 5000]
)
def test_not_a_version(text):
    assert parse_version(text) is None
