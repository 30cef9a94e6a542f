"""A stand-in for GitLab on loopback: a group's projects, one project, and real git over HTTP.

It has GitLab's defaults (no subgroups, shared projects, newest first) and gives no totals.
`faults` holds answers to give before any other to requests for a listing, by page.
"""

import base64
import contextlib
import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

from tests.git_server import CHALLENGE, backend
from tests.harness import checkout
from tests.servers import responding, write_answer

TOKEN = "glpat-standInForTheTests"
_GIT_LOGIN = "Basic " + base64.b64encode(f"oauth2:{TOKEN}".encode()).decode()
_NOT_FOUND = (404, {}, b'{"message": "404 Not Found"}')


class GitLab:
    def __init__(self, directory):
        self.projects, self.shared, self.moved = {}, [], {}
        self.faults = defaultdict(list)
        self.page_size = 2
        self.project_fault = None
        self.url, self.seen = "", []
        self._directory, self._checkouts = directory, {}

    def add(self, name, files, **fields):
        """Equal files share one git repo."""
        key = repr(files)
        if files and key not in self._checkouts:
            self._checkouts[key] = checkout(tempfile.mkdtemp(dir=self._directory), files)
        self.projects[name] = {"checkout": self._checkouts.get(key), **fields}

    def move(self, old, new):
        self.projects[new] = self.projects.pop(old)
        self.moved[old] = new

    def config(self, *lines):
        return "\n".join(["[gitlab]", f'api_url = "{self.url}/api/v4"', *lines])

    def fetches(self):
        return sum(b"command=fetch" in request.body for request in self.seen)

    def answer(self, request):
        path, _, query = request.path.removeprefix("/lab").partition("?")
        login = request.headers["Authorization"]
        if git := re.fullmatch(r"/(.+)\.git(/.+)", path):
            if login != _GIT_LOGIN:
                return 401, CHALLENGE, b""
            if not (root := self.projects.get(git[1], {}).get("checkout")):
                return _NOT_FOUND
            return backend(Path(root, ".git"), f"{git[2]}?{query}", request.headers, request.body)
        if login not in (None, f"Bearer {TOKEN}"):
            return 401, {}, b'{"message": "401 Unauthorized"}'
        if login and (group := re.fullmatch(r"/api/v4/groups/([^/]+)/projects", path)):
            return self._listing(path, unquote(group[1]).lower(), dict(parse_qsl(query)))
        if login and (project := re.fullmatch(r"/api/v4/projects/([^/]+)", path)):
            return self.project_fault or self._project(unquote(project[1]))
        return _NOT_FOUND

    def _project(self, name):
        if name in self.moved:
            number = list(self.projects).index(self.moved[name])
            return 301, {"Location": f"{self.url}/api/v4/projects/{number}"}, b""
        name = list(self.projects)[int(name)] if name.isdecimal() else name
        return (
            (200, {}, json.dumps(self._item(name)).encode())
            if name in self.projects
            else _NOT_FOUND
        )

    def _listing(self, path, group, query):
        page = int(query.get("page", 1))
        if self.faults[page]:
            return self.faults[page].pop(0)
        names = [name for name in self.projects if name.lower().startswith(f"{group}/")]
        if not names:
            return _NOT_FOUND
        if query.get("include_subgroups") != "true":
            names = [name for name in names if name.count("/") == group.count("/") + 1]
        if query.get("with_shared") != "false":
            names += self.shared
        if (query.get("order_by"), query.get("sort")) != ("id", "asc"):
            names.reverse()
        end, headers = page * self.page_size, {}
        if names[end:]:
            following = urlencode(query | {"page": page + 1})
            headers["Link"] = f'<{self.url}{path}?{following}>; rel="next"'
        items = list(map(self._item, names[end - self.page_size : end]))
        return 200, headers, json.dumps(items).encode()

    def _item(self, name):
        fields = dict(self.projects.get(name, {}))
        has_files = bool(fields.pop("checkout", None))
        return {
            "path_with_namespace": name,
            "http_url_to_repo": f"{self.url}/{name}.git",
            "default_branch": "main" if has_files else None,
            "empty_repo": not has_files,
            "visibility": "private",
            "repository_access_level": "enabled",
            "archived": False,
            "topics": [],
        } | fields


@contextlib.contextmanager
def gitlab_server():
    """It is served under a path, as a self-hosted one can be."""
    with tempfile.TemporaryDirectory() as directory:
        lab = GitLab(directory)
        with responding(lambda out, request: write_answer(out, lab.answer(request))) as server:
            lab.url, lab.seen = f"{server.url}/lab", server.seen
            yield lab
