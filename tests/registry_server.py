"""A module and provider registry, and both tools' release indexes, on loopback."""

import contextlib
import io
import json
import re
import zipfile

from tests.servers import responding, write_answer

DEFAULT_HOSTS = (
    "registry.terraform.io",
    "registry.opentofu.org",
    "releases.hashicorp.com",
    "get.opentofu.org",
    "github.com",
)
DISCOVERY = "/.well-known/terraform.json"
_DOWNLOAD = re.compile(r"/v1/modules/(.+)/([^/]+)/download")


@contextlib.contextmanager
def registry(modules=None, providers=None, token=None, answers=None):
    """Serve versions by `namespace/name/system` and by `namespace/type`.

    The server has `url`, `host`, `seen` and `answers`. That maps a path to what it gives instead:
    `(status, headers, body)`, or a function that writes to the connection.
    """
    documents = _documents(modules or {}, providers or {})

    def choose(path, authorization):
        if path in server.answers:
            return server.answers[path]
        if token and path.startswith("/v1/") and authorization != f"Bearer {token}":
            return 401, {}, b'{"errors": ["Unauthorized"]}'
        if path in documents:
            return 200, {"Content-Type": "application/json"}, json.dumps(documents[path]).encode()
        if (match := _DOWNLOAD.fullmatch(path)) and match[2] in (modules or {}).get(match[1], ()):
            return 204, {"X-Terraform-Get": f"{server.url}/module.zip"}, b""
        return (200, {}, _empty_module()) if path == "/module.zip" else (404, {}, b"{}")

    def respond(stream, request):
        write_answer(stream, choose(request.path, request.headers["Authorization"]))

    with responding(respond) as server:
        server.answers = dict(answers or {})
        yield server


def releases_config(url, hosts=(), mirrors=None, **settings):
    """Give a `[releases]` table in which `url` answers for every host that is asked by default."""
    mirrored = dict.fromkeys(DEFAULT_HOSTS, url) | (mirrors or {})
    lines = ["[releases]", f"hosts = {json.dumps(list(hosts))}"]
    lines += [f"{key} = {value}" for key, value in settings.items()]
    lines += ["[releases.mirrors]", *(f'"{host}" = "{base}"' for host, base in mirrored.items())]
    return "\n".join([*lines, ""])


def cli_config(server):
    """Give a TF_CLI_CONFIG_FILE with which Terraform finds `{server.host}/ns/name/system`."""
    services = f'{{ "modules.v1" = "{server.url}/v1/modules/" }}'
    return f'host "{server.host}" {{\n  services = {services}\n}}\n'


def _documents(modules, providers):
    def listed(versions):
        return {"versions": [{"version": version} for version in versions]}

    return {
        DISCOVERY: {"modules.v1": "/v1/modules/", "providers.v1": "/v1/providers/"},
        "/terraform/index.json": {"versions": {"1.10.0": {}, "1.9.8": {}, "1.11.0-rc1": {}}},
        "/tofu/api.json": {"versions": [{"id": "1.9.0-beta1"}, {"id": "1.8.5"}]},
        **{f"/v1/modules/{k}/versions": {"modules": [listed(v)]} for k, v in modules.items()},
        **{f"/v1/providers/{k}/versions": listed(v) for k, v in providers.items()},
    }


def _empty_module():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("main.tf", "")
    return packed.getvalue()
