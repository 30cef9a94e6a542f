"""Servers on loopback: scripted ones, and real programs."""

import contextlib
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import requests

from tests.harness import program


@contextlib.contextmanager
def scripted(*answers):
    """Give each answer in turn, then the last again. `seen` lists the requests.

    An answer is `(status, headers, body)`, or a function that writes to the connection.
    """
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=sent))
            answer = answers[min(len(seen), len(answers)) - 1]
            with contextlib.suppress(ConnectionError):
                if callable(answer):
                    return answer(self.wfile)
                status, headers, body = answer
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)
            return None

        do_POST = do_PUT = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", seen=seen)
        finally:
            server.shutdown()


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
