"""HTTP with bounded retries, time and size. No error shows a URL's credentials, path or query."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import unquote_to_bytes, urlsplit

import requests
from msgspec import Struct
from requests.auth import HTTPBasicAuth

from scanner import __version__
from scanner.errors import IncompleteError
from scanner.network.origins import origin

RETRIED_STATUSES = frozenset({429, 502, 503, 504})
ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30.0
MAX_BYTES = 16 << 20

Answer = TypeVar("Answer")


class HttpError(IncompleteError):
    """A request got no whole answer."""


class Reply(Struct, frozen=True):
    """An answer of any status. The names of `headers` match in any letter case."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when told not to follow a redirect, requests would read its body without limit."""


def request(
    method: str,
    url: str,
    *,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 30,
    max_bytes: int = MAX_BYTES,
) -> Reply:
    """Send a request, again while the server is busy. `timeout` is for each whole attempt.

    A redirect is returned, never followed: only the caller knows which hosts may see its headers.
    """
    server = origin(url)
    if server is None:
        raise HttpError("The URL is not a valid http:// or https:// URL.")

    failures = itertools.count()

    def seconds_to_wait(outcome: Reply | Exception) -> float | None:
        if isinstance(outcome, Exception) or outcome.status not in RETRIED_STATUSES:
            return None
        attempt, retry_after = next(failures), outcome.headers.get("Retry-After", "")
        return _wait_seconds(retry_after, attempt) if attempt < ATTEMPTS - 1 else None

    try:
        return with_retries(
            lambda: send_once(method, url, body, headers or {}, timeout, max_bytes), seconds_to_wait
        )
    except (OSError, ValueError) as error:
        raise HttpError(f"{server} {failure_cause(error, timeout)}.") from None


def with_retries(
    send: Callable[[], Answer], seconds_to_wait: Callable[[Answer | Exception], float | None]
) -> Answer:
    """Send again after each wait. Once there is none, the last answer or failure stands."""
    while True:
        try:
            answer = send()
        except (OSError, ValueError) as error:
            if (seconds := seconds_to_wait(error)) is None:
                raise
        else:
            if (seconds := seconds_to_wait(answer)) is None:
                return answer
        time.sleep(seconds)


def send_once(
    method: str,
    url: str,
    body: bytes | None,
    headers: Mapping[str, str],
    timeout: float,
    max_bytes: int = MAX_BYTES,
) -> Reply:
    """The library's errors come through. Show them only by way of `failure_cause`."""

    def exchange() -> Reply:
        with _Session() as session:
            response = session.request(
                method,
                url,
                data=body,
                headers={"User-Agent": f"tffacts/{__version__}", **headers},
                auth=_authorise,
                timeout=timeout,
                stream=True,
            )
            with response:
                content = _read(response, max_bytes, origin(url) or "")
            return Reply(response.status_code, response.headers, content)

    return within(timeout, exchange)


def _authorise(prepared: requests.PreparedRequest) -> requests.PreparedRequest:
    """Use only the caller's credentials. Left alone, requests prefers those of ~/.netrc."""
    parts = urlsplit(prepared.url or "")
    if parts.username is None or "Authorization" in prepared.headers:
        return prepared
    basic = HTTPBasicAuth(unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or ""))
    basic(prepared)
    return prepared


def _read(response: requests.Response, max_bytes: int, server: str) -> bytes:
    content = bytearray()
    for chunk in response.iter_content(1 << 16):
        content += chunk
        if len(content) > max_bytes:
            raise HttpError(f"{server} answered with more than {max_bytes:,} bytes.")
    return bytes(content)


def within(seconds: float, exchange: Callable[[], Answer]) -> Answer:
    """A socket's time-out is for each read, so it never ends an answer that trickles in."""
    outcome: Future[Answer] = Future()

    def run() -> None:
        try:
            outcome.set_result(exchange())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds)


def _wait_seconds(retry_after: str, attempt: int) -> float:
    try:
        if retry_after.strip().isdecimal():
            seconds = float(retry_after)
        else:
            seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        seconds = FIRST_WAIT_SECONDS * 2**attempt
    return min(max(seconds, 0), LONGEST_WAIT_SECONDS)


def is_timeout(error: Exception) -> bool:
    return any(isinstance(each, TimeoutError | requests.Timeout) for each in _chain(error))


def failure_cause(error: Exception, timeout: float) -> str:
    """Word the failure afresh: the library's own messages quote URLs and headers."""
    if is_timeout(error):
        return f"did not answer within {timeout:g} s"
    if isinstance(error, requests.exceptions.SSLError):
        return (
            "failed the TLS handshake (for a private certificate authority, set REQUESTS_CA_BUNDLE)"
        )
    if isinstance(error, requests.exceptions.ProxyError):
        return "can't be reached through the proxy"
    if isinstance(error, ValueError):
        return "can't be asked: the URL or a header is not valid"
    for each in reversed(list(_chain(error))):
        if isinstance(each, OSError) and isinstance(each.strerror, str):
            return f"can't be reached: {each.strerror}"
    return "did not send a complete HTTP answer"


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
