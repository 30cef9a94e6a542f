"""The HTTP client, against servers that misbehave."""

import gzip
import time
from base64 import b64encode
from pathlib import Path
from types import SimpleNamespace

import pytest

from scanner.network import http_client
from tests.servers import refusing, scripted

OK = (200, {}, b"done")


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(http_client, "time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.mark.parametrize(
    ("retry_after", "wait"),
    [
        ("2", 2),
        ("9" * 5000, 30),
        ("Fri, 01 Jan 2100 00:00:00 GMT", 30),
        ("Mon, 01 Jan 2001 00:00:00 GMT", 0),
        ("soon", 0.5),
        ("-1", 0.5),
    ],
    ids=["seconds", "huge", "future", "past", "words", "negative"],
)
def test_retry_after_is_followed_up_to_a_cap(waits, retry_after, wait):
    with scripted((429, {"Retry-After": retry_after}, b""), OK) as server:
        assert http_client.request("PUT", server.url, body=b"data").body == b"done"
    assert waits == [wait]
    assert [each.body for each in server.seen] == [b"data", b"data"]


@pytest.mark.parametrize(
    ("status", "attempts"), [(429, 4), (502, 4), (503, 4), (504, 4), (400, 1), (500, 1)]
)
def test_only_a_busy_server_is_asked_again(waits, status, attempts):
    with scripted((status, {}, b"")) as server:
        assert http_client.request("GET", server.url).status == status
    assert len(server.seen) == attempts
    assert waits == [0.5, 1, 2][: attempts - 1]


def test_a_redirect_is_returned():
    with scripted((307, {"Location": "/next"}, b""), OK) as server:
        reply = http_client.request("GET", server.url)
    assert (reply.status, reply.headers["location"], len(server.seen)) == (307, "/next", 1)


@pytest.mark.parametrize("status", [200, 302])
def test_the_size_cap_counts_unpacked_bytes(status):
    answer = (status, {"Content-Encoding": "gzip", "Location": "/"}, gzip.compress(bytes(200_000)))
    with (
        scripted(answer) as server,
        pytest.raises(http_client.HttpError, match="more than 1,000 bytes"),
    ):
        http_client.request("GET", server.url, max_bytes=1000)


def test_a_trickle_times_out():
    def trickle(connection):
        connection.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        for _ in range(40):
            connection.write(b"a")
            time.sleep(0.05)

    with scripted(trickle) as server, pytest.raises(http_client.HttpError, match=r"within 0\.2 s"):
        http_client.request("GET", server.url, timeout=0.2)


def test_only_the_callers_credentials_are_sent(monkeypatch):
    Path("netrc").write_text("machine 127.0.0.1 login other password other\n")
    monkeypatch.setenv("NETRC", str(Path("netrc").resolve()))
    with scripted(OK) as server:
        http_client.request("GET", server.url)
        http_client.request("GET", server.url, headers={"Authorization": "Bearer token"})
        http_client.request("GET", server.url.replace("//", "//me:p%2Fw@"))
    sent = [each.headers["Authorization"] for each in server.seen]
    assert sent == [None, "Bearer token", f"Basic {b64encode(b'me:p/w').decode()}"]


def test_errors_hold_no_secret():
    with refusing() as closed, scripted(lambda out: out.write(b"hunter2\r\n")) as garbled:
        for url, token, cause in [
            (f"http://me:hunter2@{closed}/hunter2?key=hunter2", "", "Connection refused"),
            (f"ftp://me:hunter2@{closed}", "", "not a valid"),
            (f"http://{closed}\\hunter2@{closed}", "", "not a valid"),
            (garbled.url, "hunter2\nmore", "a header is not valid"),
            (garbled.url, "", "a complete HTTP answer"),
        ]:
            with pytest.raises(http_client.HttpError, match=cause) as caught:
                http_client.request("GET", url, headers={"Token": token})
            assert "hunter2" not in str(caught.value)
