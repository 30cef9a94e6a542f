"""Git over HTTP on loopback, by `git http-backend`."""

import gzip
import os
import subprocess

from tests.harness import program
from tests.servers import responding, write_answer

CHALLENGE = {"WWW-Authenticate": 'Basic realm="Git"'}

_SETTINGS = ("-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true")


def serving(root, wants=None, moved=None):
    """Serve the repos under `root`, if `wants` is set only to that Authorization header.

    `moved` maps an org to the URL or the path that now stands for it.
    """

    def answer(request):
        _, org, rest = request.path.split("/", 2)
        if org in (moved or {}):
            return 301, {"Location": f"{moved[org]}/{rest}"}, b""
        if wants and request.headers["Authorization"] != wants:
            return 401, CHALLENGE, b""
        return backend(root, request.path, request.headers, request.body)

    return responding(lambda stream, request: write_answer(stream, answer(request)))


def backend(root, target, headers, body):
    """Give the status, headers and body for `target`, a path under `root` with its query."""
    path, _, query = target.partition("?")
    output = subprocess.run(
        [program("git"), *_SETTINGS, "http-backend"],
        input=gzip.decompress(body) if headers.get("Content-Encoding") == "gzip" else body,
        capture_output=True,
        env={
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROJECT_ROOT": str(root),
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": "POST" if body else "GET",
            "CONTENT_TYPE": headers.get("Content-Type", ""),
        },
    ).stdout
    head, _, content = output.partition(b"\r\n\r\n")
    given = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return int(given.pop("Status", "200")[:3]), given, content
