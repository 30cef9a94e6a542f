"""Requests to a forge's API, with retries and waits for rate limits."""

import itertools
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

import msgspec
from msgspec import Struct

from scanner.config.forge_sites import api_url
from scanner.config.model import ForgeConfig
from scanner.errors import IncompleteError, InputError
from scanner.network import http_client
from scanner.network.origins import origin

MOST_REDIRECTS = 3
RETRY_SECONDS = (0.25, 0.5, 1.0)
FIRST_BACKOFF_SECONDS = 60
WAIT_BUDGET_SECONDS = 65 * 60

T = TypeVar("T")

# Called for each attempt: a token may expire while a rate limit is waited out.
Token = Callable[[], str | None]


class ApiError(IncompleteError):
    """The forge gave no usable answer."""


class _Failure(Struct, frozen=True):
    """GitLab says what a token lacks in `error_description`."""

    message: str = ""
    error_description: str = ""


class ForgeReply(http_client.Reply, frozen=True):
    """The names of `headers` are in lower case."""

    forge: ForgeConfig

    def read(self, shape: type[T]) -> T:
        if self.status >= 300:
            raise ApiError(f"{self.forge.title} answered {self.describe()}.")
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (msgspec.DecodeError, RecursionError):
            raise ApiError(
                f"The answer is not from {self.forge.title}'s API. Check {self.forge.kind}.api_url."
            ) from None

    def message(self) -> str:
        try:
            failure = msgspec.json.decode(self.body, type=_Failure)
        except (msgspec.DecodeError, RecursionError):
            return ""
        return failure.message or failure.error_description

    def describe(self) -> str:
        message = "".join(c if c.isprintable() else " " for c in self.message()[:200])
        return f"{self.status} ({message.rstrip('. ')})" if message else str(self.status)


class Api:
    """Safe to share between threads. No request leaves the API's host."""

    higher_limit = "a token"

    def __init__(self, config: ForgeConfig, timeout: float, on_wait: Callable[[str], None]) -> None:
        url = api_url(config)
        server = origin(url)
        if server is None:
            raise InputError(f"{config.kind}.api_url is not a valid URL. Correct it.")
        self._config = config
        self._server = server
        self._path = urlsplit(url).path
        self._timeout = timeout
        self._on_wait = on_wait
        self._waited = 0

    def get(self, path: str, token: Token, query: dict[str, str] | None = None) -> ForgeReply:
        return self._send("GET", self._path + path, token, query, None)

    def _send(
        self, method: str, path: str, token: Token, query: dict[str, str] | None, body: object
    ) -> ForgeReply:
        pauses, limits = iter(RETRY_SECONDS), itertools.count()

        def send() -> ForgeReply:
            secret = token()
            return self._reply(self._exchange(method, path, secret, query, body), secret)

        def seconds_to_wait(outcome: ForgeReply | Exception) -> float | None:
            if isinstance(outcome, Exception):
                return None if http_client.is_timeout(outcome) else next(pauses, None)
            if self._is_rate_limit(outcome):
                return self._announced(_seconds_to_wait(outcome, next(limits)))
            return next(pauses, None) if outcome.status >= 500 else None

        try:
            return http_client.with_retries(send, seconds_to_wait)
        except http_client.HttpError as error:
            raise ApiError(str(error)) from None
        except (OSError, ValueError) as error:
            raise ApiError(
                f"{self._server} {http_client.failure_cause(error, self._timeout)}."
            ) from None

    def _exchange(
        self, method: str, path: str, token: str | None, query: dict[str, str] | None, body: object
    ) -> http_client.Reply:
        """Follow redirects on the same server: that is how a renamed repo is found."""
        url = f"{self._server}{path}?{urlencode(query or {})}".removesuffix("?")
        headers = {"Accept": "application/json"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        for _ in range(MOST_REDIRECTS + 1):
            reply = http_client.send_once(method, url, None, headers, self._timeout)
            if not 300 <= reply.status < 400:
                return reply
            url = urljoin(url, reply.headers.get("Location", ""))
            if origin(url) != self._server:
                break
        raise self._led_away()

    def _reply(self, reply: http_client.Reply, token: str | None) -> ForgeReply:
        body = reply.body
        if token and reply.status >= 300:  # A proxy's error may quote the request.
            body = body.replace(token.encode(), b"***")
        headers = {name.lower(): value for name, value in reply.headers.items()}
        return ForgeReply(reply.status, headers, body, self._config)

    def _led_away(self) -> ApiError:
        return ApiError(f"{self._server} redirects elsewhere. Correct {self._config.kind}.api_url.")

    def _is_rate_limit(self, reply: ForgeReply) -> bool:
        return reply.status == 429

    def _announced(self, seconds: int) -> int:
        """Tell the user of a wait for the rate limit, or give up if the run has waited enough."""
        title = self._config.title
        if self._waited + seconds > WAIT_BUDGET_SECONDS:
            raise ApiError(
                f"{title}'s rate limit will not reset within the {WAIT_BUDGET_SECONDS // 60} "
                f"minutes that tffacts waits. Run again later, or use {self.higher_limit} with a "
                "higher limit."
            )
        self._waited += seconds
        length = f"{seconds} s" if seconds < 120 else f"{round(seconds / 60)} min"
        self._on_wait(f"{title}'s rate limit is reached. Waiting {length}.")
        return seconds


def _seconds_to_wait(reply: ForgeReply, limits_before: int) -> int:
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


def server_time(reply: ForgeReply) -> float:
    """A server's deadlines are by its own clock, which may differ from this machine's."""
    try:
        return parsedate_to_datetime(reply.headers.get("date", "")).timestamp()
    except (ValueError, OverflowError):
        return time.time()
