"""What GitHub's API adds: GraphQL, and rate limits that come with other statuses than 429."""

import math

import msgspec
from github import Auth
from github.Requester import Requester
from msgspec import Struct

from scanner import __version__
from scanner.network import http_client
from scanner.repos.forges.api import Api, ForgeReply, Token

PAGE_SIZE = 100
PAGE = {"per_page": str(PAGE_SIZE)}


class _Bearer(Auth.Token):
    """The one scheme that GitHub takes for tokens and for an App's JWT alike."""

    @property
    def token_type(self) -> str:
        return "Bearer"


class GraphQLError(Struct, frozen=True):
    type: str = ""
    path: list[str | int] | None = None


class _Errors(Struct, frozen=True):
    errors: list[GraphQLError] = []


class GitHubApi(Api):
    higher_limit = "a token or an App"

    def post(self, path: str, token: Token) -> ForgeReply:
        return self._send("POST", self._path + path, token, None, {})

    def graphql(self, query: str, variables: dict[str, str], token: Token) -> ForgeReply:
        path = Requester.get_graphql_prefix(self._path)
        return self._send("POST", path, token, None, {"query": query, "variables": variables})

    def _exchange(
        self, method: str, path: str, token: str | None, query: dict[str, str] | None, body: object
    ) -> http_client.Reply:
        # One for each request, since a requester keeps the request under way in itself.
        requester = Requester(
            auth=_Bearer(token) if token else None,
            base_url=self._server,
            timeout=math.ceil(self._timeout),
            user_agent=f"tffacts/{__version__}",
            per_page=PAGE_SIZE,
            verify=True,
            retry=None,
            pool_size=None,
        )

        def exchange() -> http_client.Reply:
            headers = {"Accept": "application/vnd.github+json"}
            status, received, text = requester.requestJson(method, path, query, headers, body)
            return http_client.Reply(status, received, text.encode())

        try:
            return http_client.within(self._timeout, exchange)
        except RuntimeError:
            raise self._led_away() from None
        finally:
            requester.close()

    def _is_rate_limit(self, reply: ForgeReply) -> bool:
        if reply.status == 403:
            return (
                "retry-after" in reply.headers
                or reply.headers.get("x-ratelimit-remaining") == "0"
                or Requester.isRateLimitError(reply.message())
            )
        return reply.status == 429 or any(
            error.type in ("RATE_LIMITED", "RATE_LIMIT") for error in _errors(reply)
        )


def _errors(reply: ForgeReply) -> list[GraphQLError]:
    try:
        return msgspec.json.decode(reply.body, type=_Errors).errors
    except (msgspec.DecodeError, RecursionError):
        return []
