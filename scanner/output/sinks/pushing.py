"""Send a body to a configured server, and say why it was not taken."""

from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from scanner.errors import IncompleteError
from scanner.network import http_client, origins
from scanner.output.formats.text import printable

TIMEOUT_SECONDS = 120
_MOST_QUOTED = 200


class Receiver(Struct, frozen=True):
    """`key` is the config key that gave `url`. The values of `private_headers` are never shown."""

    key: str
    url: str
    private_headers: Mapping[str, str] = {}

    def push(self, method: str, content_type: str, body: bytes) -> bytes:
        """Give the body of a successful answer."""
        headers = {**self.private_headers, "Content-Type": content_type}
        try:
            reply = http_client.request(
                method, self.url, body=body, headers=headers, timeout=TIMEOUT_SECONDS
            )
        except http_client.HttpError as error:
            raise IncompleteError(f"{error} Check {self.key} and the server.") from None
        is_page = reply.headers.get("Content-Type", "").startswith("text/html")
        if not 200 <= reply.status < 300:
            said = "" if is_page else reply.body.decode(errors="replace")
            raise self.refusal(f"answered {reply.status}", said)
        if is_page and reply.body:  # Such as a proxy's sign-in form.
            raise self.refusal("answered with a web page")
        return reply.body

    def refusal(self, what: str, said: str = "") -> IncompleteError:
        """Quote the server, less any secret that it echoed."""
        secrets = f"{unquote(urlsplit(self.url).password or '')} "
        secrets += " ".join(self.private_headers.values())
        for secret in sorted(secrets.split(), key=len, reverse=True):
            said = said.replace(secret, "***")
        quoted = f": {printable(said.strip()[:_MOST_QUOTED]).rstrip('.')}" if said.strip() else ""
        return IncompleteError(
            f"{origins.origin(self.url)} {what}{quoted}. Check {self.key} and the server."
        )


def with_path(url: str, suffix: str) -> str:
    """End a URL's path with `suffix`, unless it does already."""
    parts = urlsplit(url)
    return parts._replace(path=parts.path.rstrip("/").removesuffix(suffix) + suffix).geturl()
