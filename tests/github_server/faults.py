"""Ways in which GitHub fails. Each is a function of the request."""

import time

from tests.github_server.model import Answer


def answer(status, body, headers=None):
    return lambda _: Answer(status, body, headers or {})


def slow(seconds):
    def wait(request):
        request.closing.wait(seconds)

    return wait


def primary_limit(seconds=0, status=403):
    body = {"message": "API rate limit exceeded for user ID 1."}
    return lambda _: Answer(status, body, _spent(seconds))


def secondary_limit(seconds=0, status=403):
    """With `seconds=None` there is no Retry-After."""
    headers = {} if seconds is None else {"Retry-After": seconds}
    return answer(status, {"message": "You have exceeded a secondary rate limit."}, headers)


def graphql_limit(kind="RATE_LIMITED", seconds=0, remaining=0):
    """The other `kind` is RATE_LIMIT."""
    body = {"errors": [{"type": kind, "message": "API rate limit already exceeded."}]}
    return lambda _: Answer(200, body, _spent(seconds, remaining))


def _spent(seconds, remaining=0):
    return {
        "X-RateLimit-Limit": 5000,
        "X-RateLimit-Remaining": remaining,
        "X-RateLimit-Reset": int(time.time() + seconds),
    }


BAD_GATEWAY = answer(502, b"<html>Bad Gateway</html>")
FORBIDDEN = answer(403, {"message": "Resource not accessible by personal access token"})
HANG = slow(None)
