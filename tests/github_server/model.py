"""The stand-in's repos, requests and answers."""

import threading
from dataclasses import dataclass, field
from email.message import Message
from pathlib import Path


@dataclass
class Repo:
    name: str
    git_dir: Path
    head: str
    topics: list[str] = field(default_factory=list)
    properties: dict = field(default_factory=dict)
    private: bool = True
    archived: bool = False
    fork: bool = False
    disabled: bool = False
    clone_url: str = ""
    graphql_error: str = ""

    @property
    def owner(self):
        return self.name.partition("/")[0]


@dataclass
class Request:
    """`subject` is the owner or the repo in the path. `closing` is set when the server stops."""

    kind: str
    subject: str
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes
    closing: threading.Event

    @property
    def page(self):
        return int(self.query.get("page", 1))


@dataclass
class Answer:
    """A body that is not bytes is sent as JSON."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


NOT_FOUND = Answer(404, {"message": "Not Found"})
