"""Who may fetch which of the stand-in's repos."""

from urllib.parse import urlencode

from tests.git_server import CHALLENGE, backend
from tests.github_server.model import Answer


def serve_git(hub, request):
    repo = hub.find(request.subject)
    has_credentials = "Authorization" in request.headers
    is_allowed = hub.accepts(request) if has_credentials else repo and not repo.private
    if not is_allowed:
        return Answer(401, b"Invalid username or token.", CHALLENGE)
    if repo is None:
        return Answer(404, b"Repository not found.", {"Content-Type": "text/plain"})
    if repo.disabled:
        return Answer(403, b"This repository is disabled.", {"Content-Type": "text/plain"})
    target = f"/{request.path.split('/', 3)[3]}?{urlencode(request.query)}"
    status, headers, body = backend(repo.git_dir, target, request.headers, request.body)
    return Answer(status, body, headers)
