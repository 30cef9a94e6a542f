"""The types of a run report: what became of each repo in one `org` run."""

from typing import Literal

from scanner.facts.model import Record

RUN_VERSION = 1

Status = Literal["scanned", "cached", "empty", "failed", "filtered"]
STATUSES: tuple[Status, ...] = ("scanned", "cached", "empty", "failed", "filtered")


class RepoRun(Record, frozen=True):
    """`empty` holds no Terraform, fetched or not. `reason` is why it failed or was filtered."""

    repo: str
    status: Status
    reason: str = ""


class Shard(Record, frozen=True):
    """Part `index` of `count`, from 1."""

    index: int
    count: int


class RunReport(Record, frozen=True):
    """`listing_error` says why the org's repos could not all be listed.

    `has_private` is whether the org had private repos when that was last known.
    `dropped` are the repos that a list of URLs no longer holds, and that are not pruned yet.
    """

    schema_version: int
    org: str
    started_at: str
    finished_at: str
    repos: list[RepoRun]
    shard: Shard | None = None
    listing_error: str = ""
    pruned: list[str] = []
    has_private: bool = False
    dropped: list[str] = []
