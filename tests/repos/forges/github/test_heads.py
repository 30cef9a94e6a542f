"""Head commits by GraphQL."""

import pytest

from scanner.repos.forges.model import Gone
from tests.github_server import BAD_GATEWAY, FORBIDDEN, answer, graphql_limit


def test_partial_errors_keep_the_rest(hub, connect):
    head = hub.add("acme/a", {"main.tf": ""}).head
    hub.add("acme/empty")
    hub.add("acme/gone")
    hub.add("acme/hidden", graphql_error="FORBIDDEN")
    hub.add("beta/a", {"main.tf": ""})
    pushed = hub.push("beta/a", {"new.tf": ""})
    github = connect()
    repos = github.listing("acme").repos + github.listing("beta").repos
    hub.delete("acme/gone")
    expected = {"acme/a": head, "acme/empty": "", "acme/gone": Gone(), "beta/a": pushed}
    assert github.heads(repos) == expected


@pytest.mark.parametrize(
    "fault",
    [
        BAD_GATEWAY,
        FORBIDDEN,
        graphql_limit(seconds=7200),
        answer(200, {"data": None, "errors": [{"message": "Something went wrong"}]}),
        answer(200, {"data": {"r0": {"defaultBranchRef": {"target": {"oid": "--all"}}}}}),
        answer(200, {"data": {"r0": {"defaultBranchRef": None}}, "errors": [{"message": "Slow"}]}),
    ],
)
def test_an_unsure_head_is_left_to_git(hub, connect, fault):
    hub.add("acme/a")
    hub.fail(fault, on="graphql")
    github = connect()
    assert github.heads(github.listing("acme").repos) == {}
    assert hub.count("graphql") >= 1


def test_without_a_token_nothing_is_asked(hub, connect, monkeypatch):
    hub.add("acme/a", private=False)
    monkeypatch.delenv("GITHUB_TOKEN")
    github = connect()
    assert github.heads(github.listing("acme").repos) == {}
    assert (hub.count("graphql"), github.token_for("acme")) == (0, None)
