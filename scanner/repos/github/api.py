"""Requests to GitHub's API, with retries and waits for rate limits."""

import math
import time
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from github import Auth
from github.Requester import Requester
from msgspec import Struct

from scanner import __version__, net
from scanner.errors import IncompleteError, InputError
from scanner.origins import origin

PAGE_SIZE = 100
RETRY_SECONDS = (0.25, 0.5, 1.0)
FIRST_BACKOFF_SECONDS = 60
WAIT_BUDGET_SECONDS = 65 * 60

T = TypeVar("T")

# Called for each attempt: a token may expire while a rate limit is waited out.
Token = Callable[[], str | None]


class ApiError(IncompleteError):
    """GitHub gave no usable answer."""


class _Bearer(Auth.Token):
    """The one scheme that GitHub takes for tokens and for an App's JWT alike."""

    @property
    def token_type(self) -> str:
        return "Bearer"


class GraphQLError(Struct, frozen=True):
    type: str = ""
    path: list[str | int] | None = None


class _Failure(Struct, frozen=True):
    message: str = ""
    errors: list[GraphQLError] = []


class Reply(net.Reply, frozen=True):
    """The names of `headers` are in lower case."""

    def read(self, shape: type[T]) -> T:
        if self.status >= 300:
            raise ApiError(f"GitHub answered {self.describe()}.")
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (msgspec.DecodeError, RecursionError):
            raise ApiError("The answer is not from GitHub's API. Check github.api_url.") from None

    def describe(self) -> str:
        message = "".join(c if c.isprintable() else " " for c in _failure(self).message[:200])
        return f"{self.status} ({message.rstrip('. ')})" if message else str(self.status)


class Api:
    """Safe to share between threads. No request leaves the API's host."""

    def __init__(self, url: str, timeout: float, on_wait: Callable[[str], None]) -> None:
        server = origin(url)
        if server is None:
            raise InputError("github.api_url is not a valid URL. Correct it.")
        self._server = server
        self._path = urlsplit(url).path
        self._timeout = timeout
        self._on_wait = on_wait
        self._waited = 0

    def get(self, path: str, token: Token, query: dict[str, str] | None = None) -> Reply:
        return self._send("GET", self._path + path, token, query, None)

    def post(self, path: str, token: Token) -> Reply:
        return self._send("POST", self._path + path, token, None, {})

    def graphql(self, query: str, variables: dict[str, str], token: Token) -> Reply:
        path = Requester.get_graphql_prefix(self._path)
        return self._send("POST", path, token, None, {"query": query, "variables": variables})

    def _send(
        self, method: str, path: str, token: Token, query: dict[str, str] | None, body: object
    ) -> Reply:
        pauses = iter(RETRY_SECONDS)
        limits = 0
        while True:
            try:
                reply = self._exchange(method, path, token(), query, body)
            except (OSError, ValueError) as error:
                if net.is_timeout(error) or not _pause(pauses):
                    cause = net.failure_cause(error, self._timeout)
                    raise ApiError(f"{self._server} {cause}.") from None
                continue
            if _is_rate_limit(reply):
                self._wait(_seconds_to_wait(reply, limits))
                limits += 1
            elif reply.status < 500 or not _pause(pauses):
                return reply

    def _exchange(
        self, method: str, path: str, token: str | None, query: dict[str, str] | None, body: object
    ) -> Reply:
        # One for each request, since a requester keeps the request under way in itself.
        requester = Requester(
            auth=_Bearer(token) if token else None,
            base_url=self._server,
            timeout=math.ceil(self._timeout),
            user_agent=f"tffacts/{__version__}",
            per_page=PAGE_SIZE,
            verify=True,
            retry=None,
            pool_size=None,
        )

        def exchange() -> net.Reply:
            headers = {"Accept": "application/vnd.github+json"}
            status, received, text = requester.requestJson(method, path, query, headers, body)
            if token and status >= 300:  # A proxy's error may quote the request.
                text = text.replace(token, "***")
            return net.Reply(status, received, text.encode())

        try:
            reply = net.within(self._timeout, exchange)
        except RuntimeError:
            raise ApiError(f"{self._server} redirects elsewhere. Correct github.api_url.") from None
        finally:
            requester.close()
        return Reply(reply.status, reply.headers, reply.body)

    def _wait(self, seconds: int) -> None:
        if self._waited + seconds > WAIT_BUDGET_SECONDS:
            raise ApiError(
                f"GitHub's rate limit outlasts the {WAIT_BUDGET_SECONDS // 60} minutes that a run "
                "waits. Run again later, or use a token or an App with a higher limit."
            )
        self._waited += seconds
        length = f"{seconds} s" if seconds < 120 else f"{round(seconds / 60)} min"
        self._on_wait(f"GitHub's rate limit is reached. Waiting {length}.")
        time.sleep(seconds)


def _pause(pauses: Iterator[float]) -> bool:
    seconds = next(pauses, None)
    if seconds is not None:
        time.sleep(seconds)
    return seconds is not None


def _failure(reply: Reply) -> _Failure:
    try:
        return msgspec.json.decode(reply.body, type=_Failure)
    except (msgspec.DecodeError, RecursionError):
        return _Failure()


def _is_rate_limit(reply: Reply) -> bool:
    if reply.status == 403:
        return (
            "retry-after" in reply.headers
            or reply.headers.get("x-ratelimit-remaining") == "0"
            or Requester.isRateLimitError(_failure(reply).message)
        )
    return reply.status == 429 or any(
        error.type in ("RATE_LIMITED", "RATE_LIMIT") for error in _failure(reply).errors
    )


def _seconds_to_wait(reply: Reply, limits_before: int) -> int:
    """Wait longer each time, so that a server which always says "now" is not hammered."""
    least = 1 << limits_before
    retry_after = reply.headers.get("retry-after", "")
    reset = reply.headers.get("x-ratelimit-reset", "")
    if is_count(retry_after):
        return max(int(retry_after), least)
    if is_count(reset) and reply.headers.get("x-ratelimit-remaining") == "0":
        return max(int(reset) - int(server_time(reply)) + 1, least)
    return FIRST_BACKOFF_SECONDS * least


def is_count(text: str) -> bool:
    """Python refuses to convert a very long number."""
    return text.isdecimal() and len(text) < 20


def server_time(reply: Reply) -> float:
    """GitHub's deadlines are by its own clock, which may differ from this machine's."""
    try:
        return parsedate_to_datetime(reply.headers.get("date", "")).timestamp()
    except (ValueError, OverflowError):
        return time.time()
