"""Servers on loopback: scripted ones, and real programs."""

import contextlib
import socket
import subprocess
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import requests

from tests.harness import program


@contextlib.contextmanager
def responding(respond):
    """Have `respond(stream, request)` write each answer. `seen` lists the requests."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(path=self.path, headers=self.headers, body=sent)
            seen.append(request)
            with contextlib.suppress(ConnectionError):
                respond(self.wfile, request)

        do_POST = do_PUT = do_GET

        def log_message(self, *args):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        try:
            yield SimpleNamespace(url=f"http://{host}", host=host, seen=seen)
        finally:
            server.shutdown()


def write_answer(stream, answer):
    """An answer is `(status, headers, body)`, or a function that writes to the connection."""
    if callable(answer):
        answer(stream)
        return
    status, headers, body = answer
    lines = [f"HTTP/1.0 {status} {HTTPStatus(status).phrase}"]
    lines += [f"{key}: {value}" for key, value in {"Content-Length": len(body), **headers}.items()]
    stream.write("\r\n".join([*lines, "", ""]).encode("latin-1") + body)


def scripted(*answers):
    """Give each answer in turn, then the last again."""
    turns = iter(answers)
    return responding(lambda stream, _: write_answer(stream, next(turns, answers[-1])))


@contextlib.contextmanager
def refusing():
    """Hold a port on which nothing listens, and give its address."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The server never got there."
        time.sleep(0.1)


@contextlib.contextmanager
def prometheus_program(name, *args):
    """Run a server of the Prometheus family until it is ready, and give its URL."""
    with refusing() as address:
        command = [program(name), f"--web.listen-address={address}", "--log.level=error", *args]

    def is_ready():
        assert process.poll() is None, f"{name} stopped."
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://{address}/-/ready", timeout=10).ok
        return False

    with subprocess.Popen(command) as process:
        try:
            eventually(is_ready)
            yield f"http://{address}"
        finally:
            process.kill()
