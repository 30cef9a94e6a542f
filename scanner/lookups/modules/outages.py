"""Give up on a host that can't be reached, so that its packages don't each wait for it."""

import re
import threading
from collections.abc import Callable, Hashable
from typing import TypeVar

from scanner.errors import TffactsError

Answer = TypeVar("Answer")

_LONGEST_HEAD_START = 2.0
# As `net` and git word it.
_UNREACHED = re.compile(
    r"can't be reached|did not answer within|TLS handshake|git took more than"
    r"|Could not resolve|Failed to connect|connect to host|certificate"
)


class _Host:
    def __init__(self) -> None:
        self.was_asked = threading.Event()
        self.has_answered = False
        self.outage: TffactsError | None = None


class Outages:
    """A host's first request gets a head start. A host that has answered is never given up on."""

    def __init__(self, timeout: float) -> None:
        self._head_start = min(_LONGEST_HEAD_START, timeout / 2)
        self._hosts: dict[Hashable, _Host] = {}

    def ask(self, key: Hashable, request: Callable[[], Answer]) -> Answer:
        new = _Host()
        if (host := self._hosts.setdefault(key, new)) is not new:
            host.was_asked.wait(self._head_start)
        if host.outage and not host.has_answered:
            raise host.outage
        try:
            answer = request()
            host.has_answered = True
            return answer
        except TffactsError as error:
            if _UNREACHED.search(str(error)):
                host.outage = error
            else:
                host.has_answered = True
            raise
        finally:
            host.was_asked.set()
