"""A real Gitea on loopback, which lists two repos to a page."""

import base64
import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import requests

from tests.harness import program
from tests.servers import eventually, refusing

_SETTINGS = """
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Error
"""


class Gitea:
    """`token` may only read, as a nightly scan's would."""

    def __init__(self, url, password):
        self.url, self._password = url, password
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.auth = ("root", password)

    def sign_in(self):
        self.token = self.new_token("read:organization", "read:repository", "read:user")
        self.weak_token = self.new_token("read:repository")
        admin = self.new_token("all")
        self.session.auth = None
        self.session.headers["Authorization"] = f"token {admin}"

    def new_token(self, *scopes):
        name = "-".join(scopes)
        return self.call("POST", "/users/root/tokens", name=name, scopes=scopes)["sha1"]

    def call(self, method, path, /, **body):
        reply = self.session.request(method, f"{self.url}/api/v1{path}", json=body, timeout=60)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None

    def add(self, name, files):
        org, _, repo = name.partition("/")
        self.call("POST", f"/orgs/{org}/repos", name=repo, private=True)
        if files:
            self.push(name, files)

    def push(self, name, files, **options):
        created = [
            {
                "operation": "create",
                "path": path,
                "content": base64.b64encode(text.encode()).decode(),
            }
            for path, text in files.items()
        ]
        self.call("POST", f"/repos/{name}/contents", files=created, **options)

    def page(self, url):
        """Open a web page, which takes a login and no token."""
        with requests.Session() as browser:
            browser.trust_env = False
            browser.get(f"{self.url}/user/login", timeout=60)
            form = {"user_name": "root", "password": self._password}
            form["_csrf"] = browser.cookies.get("_csrf", "")
            browser.post(f"{self.url}/user/login", form, timeout=60, allow_redirects=False)
            return browser.get(url, timeout=60)

    def is_up(self):
        with contextlib.suppress(requests.ConnectionError):
            return self.session.get(f"{self.url}/api/healthz", auth=(), timeout=10).ok
        return False


@contextlib.contextmanager
def gitea_server():
    gitea, password = program("gitea"), "only-for-the-tests"
    with tempfile.TemporaryDirectory() as home:
        with refusing() as address:
            settings = Path(home, "app.ini")
            settings.write_text(_SETTINGS.format(home=home, port=address.partition(":")[2]))
        options = {"env": {"PATH": os.environ["PATH"], "HOME": home, "GOGC": "400"}, "cwd": home}
        if (
            os.geteuid() == 0
        ):  # Gitea won't run as root, and another user may not read root's programs.
            gitea = shutil.copy(gitea, home)
            shutil.chown(home, "nobody")
            shutil.chown(settings, "nobody")
            options["user"] = "nobody"
        command = [gitea, "--config", settings]
        user = ["--username", "root", "--password", password, "--email", "root@example.com"]
        for step in (["migrate"], ["admin", "user", "create", "--admin", *user]):
            subprocess.run([*command, *step], check=True, capture_output=True, **options)
        with subprocess.Popen([*command, "web"], process_group=0, **options) as process:
            try:
                server = Gitea(f"http://{address}", password)
                eventually(lambda: process.poll() is not None or server.is_up())
                server.sign_in()
                yield server
            finally:
                os.killpg(process.pid, 9)
