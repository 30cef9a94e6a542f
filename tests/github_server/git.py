"""Git over HTTP, by `git http-backend`."""

import gzip
import os
import subprocess
from urllib.parse import urlencode

from tests.github_server.model import Answer
from tests.harness import program

_SETTINGS = ("-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true")


def serve_git(hub, request):
    repo = hub.find(request.subject)
    has_credentials = "Authorization" in request.headers
    is_allowed = hub.accepts(request) if has_credentials else repo and not repo.private
    if not is_allowed:
        return Answer(401, b"Invalid username or token.", {"WWW-Authenticate": 'Basic realm="Git"'})
    if repo is None:
        return Answer(404, b"Repository not found.", {"Content-Type": "text/plain"})
    if repo.disabled:
        return Answer(403, b"This repository is disabled.", {"Content-Type": "text/plain"})
    return _backend(repo.git_dir, request)


def _backend(git_dir, request):
    is_packed = request.headers.get("Content-Encoding") == "gzip"
    output = subprocess.run(
        [program("git"), *_SETTINGS, "http-backend"],
        input=gzip.decompress(request.body) if is_packed else request.body,
        capture_output=True,
        env={
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROJECT_ROOT": str(git_dir),
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "PATH_INFO": "/" + request.path.split("/", 3)[3],
            "QUERY_STRING": urlencode(request.query),
            "REQUEST_METHOD": request.method,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        },
    ).stdout
    head, _, body = output.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Answer(int(headers.pop("Status", "200")[:3]), body, headers)
