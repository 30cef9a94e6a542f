"""GET from allowed hosts. A request carries the token of its host, or of the registry it is for."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import msgspec

from scanner.lookups.hosts import Hosts, Location, LookupFailed
from scanner.network import http_client, origins

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MOST_REDIRECTS = 5

Document = TypeVar("Document")


class Web(NamedTuple):
    """With no `tokens` at all, it asks servers that are no registries."""

    hosts: Hosts
    tokens: Mapping[str, str] | None
    timeout: float

    def get(
        self, location: Location, kind: type[Document], registry: str = ""
    ) -> tuple[Document, Location]:
        """Give a JSON document, and where it was found after redirects."""
        reply, location = self.reply(location, registry=registry)
        return _decode(reply.body, kind, self._server(location)), location

    def reply(
        self, location: Location, limit: int = http_client.MAX_BYTES, registry: str = ""
    ) -> tuple[http_client.Reply, Location]:
        """`registry` is the host that named `location`. Its token follows no redirect elsewhere."""
        named, tokens = (location.scheme, location.host), self.tokens or {}
        for _ in range(MOST_REDIRECTS + 1):
            lender = registry if (location.scheme, location.host) == named else ""
            own = tokens.get(location.host) if location.scheme == "https" else None
            token = tokens.get(lender, own) if lender else own
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            url = self.hosts.route(location)
            reply = http_client.request(
                "GET", url, headers=headers, timeout=self.timeout, max_bytes=limit
            )
            if reply.status in REDIRECTS and "Location" in reply.headers:
                location = self.hosts.follow(location, reply.headers["Location"])
            elif reply.status in (200, 204):
                return reply, location
            elif self.tokens is None:
                cure = "Check the address, and that it needs no password."
                raise LookupFailed(f"{self._server(location)} answered {reply.status}. {cure}")
            else:
                raise LookupFailed(self._refusal(location, reply.status, bool(token), lender))
        raise LookupFailed(f"{location.host} redirects more than {MOST_REDIRECTS} times.")

    def _server(self, location: Location) -> str:
        """Name who answered. The rest of a mirror's URL may hold a secret."""
        mirror = self.hosts.mirror(location.host)
        return (
            f"{origins.origin(mirror)} (the mirror of {location.host})" if mirror else location.host
        )

    def _refusal(self, location: Location, status: int, has_token: bool, registry: str) -> str:
        answered, host = f"{self._server(location)} answered {status}", registry or location.host
        if status in (401, 403) and has_token:
            return f"{answered}: it refused the token. Renew it."
        if status in (401, 403):
            variable = f"TF_TOKEN_{host.replace('-', '__').replace('.', '_')}"
            by_variable = "" if ":" in host else f", or set {variable}"
            return f"{answered}: it wants a token. Run 'terraform login {host}'{by_variable}."
        if status == 404:
            mirror = ", and that the mirror has it" if self.hosts.mirror(location.host) else ""
            token = ", and that your token may see it" if has_token else ""
            return f"{answered}: not found. Check the address{mirror}{token}."
        if status == 429:
            return f"{answered}: too many requests. Try again later."
        return f"{answered}."


def _decode(body: bytes, kind: type[Document], server: str) -> Document:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        found = "a web page" if body.lstrip().startswith(b"<") else "something else"
        raise LookupFailed(
            f"{server} answered with {found} instead of the expected JSON."
        ) from None
