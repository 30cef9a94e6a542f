"""Why a listed repo is left out."""

import pytest
from msgspec import structs

from scanner.config.model import GitHubConfig, RepoFilter
from scanner.errors import InputError
from scanner.repos.forges.filters import why_left_out
from scanner.repos.forges.model import ListedRepo

REPO = ListedRepo("Acme/Infra", "", ["aws", "terraform"], {"tier": "1", "env": "dev,prod"})


def reason(repo=None, include=None, exclude=None, flags=None, **settings):
    config = GitHubConfig(
        include=RepoFilter(**include or {}), exclude=RepoFilter(**exclude or {}), **settings
    )
    return why_left_out(structs.replace(REPO, **repo or {}), config, RepoFilter(**flags or {}))


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({}, ""),
        ({"repo": {"disabled": True}}, "disabled"),
        ({"repo": {"archived": True}}, "archived"),
        ({"repo": {"fork": True}}, "fork"),
        ({"repo": {"fork": True, "archived": True}, "forks": True, "archived": True}, ""),
        ({"include": {"names": ("x", "inf*")}}, ""),
        ({"include": {"names": ("ACME/*",)}}, ""),
        ({"include": {"names": ("acme*",)}}, "name is not acme*"),
        ({"include": {"topics": ("x", "AWS")}}, ""),
        ({"include": {"topics": ("x", "y")}}, "no topic x or y"),
        ({"include": {"properties": {"env": "prod", "tier": ("1", "2")}}}, ""),
        ({"include": {"properties": {"env": "prod", "tier": "2"}}}, "no property tier=2"),
        ({"include": {"properties": {"env": "pro"}}}, "no property env=pro"),
        ({"include": {"topics": ("x",)}, "flags": {"topics": ("aws",)}}, ""),
        ({"include": {"topics": ("x",)}, "flags": {"names": ("*",)}}, "no topic x"),
        ({"exclude": {"names": ("inf*",)}, "flags": {"names": ("*",)}}, "excluded name inf*"),
        ({"exclude": {"topics": ("x", "aws")}}, "excluded topic aws"),
        ({"exclude": {"properties": {"a": "b", "env": "dev"}}}, "excluded property env=dev"),
        ({"repo": {"properties": None}}, ""),
    ],
)
def test_reason(case, expected):
    assert reason(**case) == expected


@pytest.mark.parametrize("where", ["include", "exclude", "flags"])
def test_unknown_properties_are_not_guessed(where):
    with pytest.raises(InputError, match="Custom properties: read"):
        reason(repo={"properties": None}, **{where: {"properties": {"tier": "1"}}})
