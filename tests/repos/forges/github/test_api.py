"""Rate limits, failing servers, and where the token may go."""

import pytest

from scanner.repos.forges.api import WAIT_BUDGET_SECONDS
from tests.github_server import HANG, answer, graphql_limit, primary_limit, secondary_limit
from tests.servers import refusing, scripted


@pytest.mark.parametrize(
    ("fault", "kind", "seconds"),
    [
        (primary_limit(1800), "repos", 1800),
        (primary_limit(30, status=429), "owner", 30),
        (secondary_limit(7), "repos", 7),
        (secondary_limit(None), "repos", 60),
        (secondary_limit("9" * 5000), "repos", 60),
        (answer(429, b""), "repos", 60),
        (secondary_limit(7), "graphql", 7),
        (graphql_limit("RATE_LIMITED", 30), "graphql", 30),
        (graphql_limit("RATE_LIMIT", 3000, remaining=12), "graphql", 60),
    ],
)
def test_a_rate_limit_is_waited_out(hub, connect, waits, fault, kind, seconds):
    hub.add("acme/a")
    hub.fail(fault, on=kind, times=1)
    github = connect()
    assert github.heads(github.listing("acme").repos) == {"acme/a": ""}
    assert waits.seconds == [pytest.approx(seconds, abs=1)]
    assert ["rate limit" in message for message in waits.messages] == [True]


@pytest.mark.parametrize("fault", [primary_limit(7200), primary_limit(-9), secondary_limit(None)])
def test_waiting_is_bounded(hub, connect, waits, fault):
    hub.fail(fault, on="owner")
    assert "rate limit will not reset" in connect().listing("acme").error
    assert sum(waits.seconds) <= WAIT_BUDGET_SECONDS
    assert hub.count() < 15


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (HANG, "did not answer within 0.3 s"),
        (answer(202, {}), "did not answer within 0.3 s"),
        (answer(200, b"<html>Sign in</html>"), "Check github.api_url"),
        (answer(200, {"login": "../x"}), "not safe to use"),
    ],
)
def test_a_broken_server(hub, connect, fault, error):
    hub.fail(fault, on="owner", times=1)
    assert error in connect(timeout=20 if "within" not in error else 0.3).listing("acme").error


def test_a_refused_connection(connect):
    with refusing() as address:
        assert "can't be reached" in connect(api_url=f"http://{address}").listing("acme").error


def test_a_quoted_token_is_hidden(hub, connect):
    hub.fail(answer(400, {"message": f"\x1b[2JBad header {hub.token}"}), on="owner")
    assert connect().listing("acme").error == "GitHub answered 400 ( [2JBad header ***)."


@pytest.mark.parametrize("status", [200, 301, 302, 307])
def test_links_and_redirects_never_lead_to_another_server(hub, connect, status):
    hub.add("acme/a")
    with scripted((200, {}, b"[]")) as other:
        url = f"{other.url}/api/v3/orgs/acme/repos?page=2"
        headers = {"Link": f'<{url}>; rel="next"', "Location": url}
        hub.fail(answer(status, [], headers), on="repos")
        assert connect().listing("acme").error
    assert other.seen == []
