"""The stand-in's state, and the HTTP server in front of it."""

import base64
import contextlib
import json
import math
import re
import shutil
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

from tests.github_server.api import APP_ID, private_key, serve_api
from tests.github_server.git import serve_git
from tests.github_server.model import NOT_FOUND, Repo, Request
from tests.harness import checkout, commit, git

_ROUTES = {
    r"/api/graphql()": "graphql",
    r"/api/v3/user()": "viewer",
    r"/api/v3/(?:user/repos|installation/repositories)()": "repos",
    r"/api/v3/(?:orgs|users)/([^/]+)": "owner",
    r"/api/v3/(?:orgs|users)/([^/]+)/repos": "repos",
    r"/api/v3/(?:orgs|users)/([^/]+)/installation": "installation",
    r"/api/v3/orgs/([^/]+)/properties/values": "properties",
    r"/api/v3/repos/([^/]+/[^/]+)/properties/values": "repo_properties",
    r"/api/v3/app/installations/(\d+)/access_tokens": "token",
    r"/([^/]+/[^/]+?)(?:\.git)?/(?:info/refs|git-upload-pack)": "git",
}


class Hub:
    def __init__(self, url, directory):
        self.url = url
        self.api_url = f"{url}/api/v3"
        self.token = "ghp_standInToken0123456789"
        self.viewer = "octocat"
        self.orgs, self.users, self.not_installed = set(), {self.viewer}, set()
        self.repos, self.requests, self.installations = [], [], []
        self.issued = {}
        self.token_seconds = 3600
        self.selection = "all"
        self.properties_in_listing = True
        self.counts_private = True
        self.hidden, self.former_names = [], {}
        self.closing = threading.Event()
        self._directory = directory
        self._stored, self._faults = {}, []
        self._lock = threading.Lock()

    @property
    def env(self):
        return {"GITHUB_TOKEN": self.token}

    @property
    def app_env(self):
        return {"GITHUB_APP_PRIVATE_KEY": private_key()}

    def config(self, *lines):
        return "\n".join(["[github]", f'api_url = "{self.api_url}"', *lines, ""])

    def app_config(self, *lines):
        return self.config(f"app_id = {APP_ID}", *lines)

    def add(self, name, files=None, **fields):
        key = repr(files)
        if key not in self._stored:
            self._stored[key] = self._store(files)
        repo = Repo(name, *self._stored[key], **fields)
        self.repos.append(repo)
        self.orgs.add(repo.owner)
        return repo

    def push(self, name, files):
        repo = self.find(name)
        copy = shutil.copytree(
            repo.git_dir.parent, self._new_directory(), symlinks=True, dirs_exist_ok=True
        )
        repo.git_dir, repo.head = copy / ".git", commit(copy, files)
        return repo.head

    def delete(self, name):
        self.repos = [repo for repo in self.repos if repo.name != name]

    def hide(self, name):
        self.hidden.append(self.find(name))
        self.delete(name)

    def rename(self, name, new):
        repo = self.former_names[name.lower()] = self.find(name)
        repo.name = new
        self.orgs.add(repo.owner)

    def find(self, name):
        return next((repo for repo in self.repos if repo.name.lower() == name.lower()), None)

    def count(self, *kinds):
        return sum(r.kind in kinds if kinds else r.kind != "git" for r in self.requests)

    def fail(self, fault, on, page=None, repo=None, times=None):
        left = math.inf if times is None else times
        self._faults.append(SimpleNamespace(act=fault, kind=on, page=page, repo=repo, left=left))

    def heal(self):
        self._faults = []

    def issue(self, token, owner, expires):
        self.issued[token] = SimpleNamespace(owner=owner, expires=expires)

    def token_in(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":
            return base64.b64decode(token).decode().partition(":")[2]
        return token

    def accepts(self, request):
        token = self.token_in(request)
        if grant := self.issued.get(token):
            owner = request.subject.partition("/")[0].lower()
            return time.time() < grant.expires and owner in ("", grant.owner.lower())
        return token == self.token

    def serve(self, request):
        self.requests.append(request)
        for fault in self._faults:
            if self._strikes(fault, request) and (answer := fault.act(request)):
                return answer
        if request.kind == "unknown" or self.closing.is_set():
            return NOT_FOUND
        return (serve_git if request.kind == "git" else serve_api)(self, request)

    def _strikes(self, fault, request):
        is_aimed = fault.page in (None, request.page) and fault.repo in (None, request.subject)
        if fault.kind != request.kind or not is_aimed:
            return False
        with self._lock:
            fault.left -= 1
            return fault.left >= 0

    def _store(self, files):
        if isinstance(files, Path):
            root = files.resolve()
        elif files:
            root = checkout(self._new_directory(), files)
        else:
            root = self._new_directory()
            git(root, "init", "--quiet", "--initial-branch", "main")
        return root / ".git", git(root, "rev-parse", "HEAD") if files else ""

    def _new_directory(self):
        return Path(tempfile.mkdtemp(dir=self._directory))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        hub = self.server.hub
        path, _, query = self.path.partition("?")
        sent = (self.command, path, dict(parse_qsl(query)), self.headers, self._body())
        answer = hub.serve(Request(*_route(path), *sent, hub.closing))
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "application/json; charset=utf-8", "Content-Length": len(body)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            chunks.append(chunk)
        return b"".join(chunks)

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


def _route(path):
    for pattern, kind in _ROUTES.items():
        if match := re.fullmatch(pattern, path):
            return kind, match[1]
    return "unknown", ""


@contextlib.contextmanager
def github_server():
    with tempfile.TemporaryDirectory() as directory, _Server(("127.0.0.1", 0), _Handler) as server:
        server.hub = Hub(f"http://127.0.0.1:{server.server_port}", directory)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.hub
        finally:
            server.hub.closing.set()
            server.shutdown()
