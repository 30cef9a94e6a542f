"""A local server in place of the clouds. It signs a provider in, and refuses nearly all else."""

import base64
import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

MADE_UP_ID = "00000000-0000-4000-8000-000000000000"
_SELF_SIGN = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=stand-in "
    "-addext subjectAltName=IP:127.0.0.1"
)


class StandIn:
    """Listens twice, since azurerm speaks only TLS."""

    def __init__(self, directory: Path) -> None:
        self.refusals = 0
        self.certificate, key = directory / "certificate.pem", directory / "key.pem"
        command = [*_SELF_SIGN.split(), "-out", str(self.certificate), "-keyout", str(key)]
        subprocess.run(command, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self._servers = plain, secure = _Server(self), _Server(self)
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        self.url = f"http://127.0.0.1:{plain.server_port}"
        self.tls_host = f"127.0.0.1:{secure.server_port}"

    def __enter__(self) -> Self:
        for server in self._servers:
            threading.Thread(target=server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def answer(self, path: str, operation: str) -> tuple[int, object]:
        if path.startswith("/metadata/endpoints"):
            return 200, _azure_cloud(f"https://{self.tls_host}")
        if path.endswith("/oauth2/v2.0/token"):
            return 200, _azure_token()
        if operation.endswith(".DescribeTable"):  # Every plan of a DynamoDB table asks.
            return 200, {"Table": {"TableName": "made-up", "TableStatus": "ACTIVE"}}
        self.refusals += 1
        return 400, {"error": {"code": 400, "message": "This is a stand-in."}}


class _Server(ThreadingHTTPServer):
    def __init__(self, stand_in: StandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.stand_in = stand_in


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def _reply(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        operation = self.headers.get("X-Amz-Target", "")
        status, document = self.server.stand_in.answer(self.path, operation)
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_GET = do_HEAD = do_POST = _reply

    def log_message(self, format: str, *args: object) -> None:
        pass


def _azure_cloud(url: str) -> object:
    services = "keyVaultDns storage sqlServerHostname acrLoginServer mhsmDns synapseAnalytics"
    return {
        "name": "StandIn",
        "resourceManager": url,
        "microsoftGraphResourceId": url,
        "authentication": {
            "loginEndpoint": url,
            "audiences": [url],
            "tenant": "common",
            "identityProvider": "AAD",
        },
        "suffixes": dict.fromkeys(services.split(), "stand-in.invalid"),
    }


def _azure_token() -> object:
    claims = json.dumps(dict.fromkeys(("oid", "tid", "appid"), MADE_UP_ID)).encode()
    payload = base64.urlsafe_b64encode(claims).decode().rstrip("=")
    return {"access_token": f"e30.{payload}.e30", "token_type": "Bearer", "expires_in": 86400}
