"""The types of the release snapshot: what has been released of everything that the facts use."""

from typing import Literal

from scanner.facts.model import Record

RELEASES_VERSION = 1

ReleaseKind = Literal["module", "git", "s3", "provider", "tool"]


class Released(Record, frozen=True):
    """What one lookup found.

    | `kind`     | `address`                                | `versions`               |
    |------------|------------------------------------------|--------------------------|
    | `module`   | A call's, without its `//subdirectory`   | The registry's           |
    | `git`      | The same                                 | Tags that hold a version |
    | `s3`       | The same, with `*` for the version       | As the keys spell them   |
    | `provider` | `host/namespace/type`                    | The registry's           |
    | `tool`     | `terraform` or `opentofu`                | Without prereleases      |

    `checked_at` is when the answer was had, and is empty if none ever was. `error` is why the last
    try failed: the answer is then stale. `commits` gives each tag's commit.
    """

    kind: ReleaseKind
    address: str
    checked_at: str
    versions: list[str] = []
    branches: list[str] = []
    commits: dict[str, str] = {}
    other_tags: list[str] = []
    error: str = ""


class Releases(Record, frozen=True):
    """The whole of `meta/releases.json`. `passed_over` are hosts that the config doesn't allow."""

    schema_version: int
    generated_at: str
    releases: list[Released]
    passed_over: list[str] = []
