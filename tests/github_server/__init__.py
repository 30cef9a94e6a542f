"""A stand-in for GitHub on loopback: REST, GraphQL, and real git over HTTP.

    with github_server() as hub:                  # Needs no pytest fixture.
        repo = hub.add("acme/infra", {"main.tf": ""}, topics=["terraform"])
        hub.fail(BAD_GATEWAY, on="repos", page=2)
        Path("config.toml").write_text(hub.config("forks = true"))
        tffacts("org", "acme", "--config", "config.toml", env=hub.env)

Repos    `add(name, files, **fields)` gives a `Repo`, private by default, whose fields may change
         at any time (`name` too). No files make an empty repo, and a `Path` serves that checkout.
         Equal files share one git repo. `push(name, files)` gives the new commit. `delete(name)`.
         `rename(name, new)` lets GraphQL follow the old name. `hide(name)` leaves only its count.
Owners   `add` makes an org. `orgs` and `users` are sets of logins; `viewer` is the token's user.
         `properties_in_listing = False` leaves properties to the org's endpoint.
         `counts_private = False` leaves the count of private repos out of an org's profile.
Access   `config(*lines)` and `env` use `token`; `app_config(*lines)` and `app_env` use the App,
         installed everywhere but on `not_installed`. Its `issued` tokens last `token_seconds`.
         `selection = "selected"` makes their grants say that it has only some of the repos.
Log      `requests` holds each `Request`. `count(*kinds)` counts them, by default all but git's.
Faults   `fail(fault, on=KIND, page=None, repo=None, times=None)`, by default for ever; `heal()`.
         A fault is one of those below, or any function of the request that gives an `Answer`, or
         None to go on: `hub.fail(lambda _: hub.delete("acme/x"), on="graphql", times=1)`.
         A repo's `graphql_error = "FORBIDDEN"` makes a partial error.
Kinds    owner, viewer, repos, properties, repo_properties, installation, token, graphql, git.
"""

from tests.github_server.faults import (
    BAD_GATEWAY,
    FORBIDDEN,
    HANG,
    answer,
    graphql_limit,
    primary_limit,
    secondary_limit,
    slow,
)
from tests.github_server.hub import github_server
from tests.github_server.model import Answer, Repo, Request

__all__ = [
    "BAD_GATEWAY",
    "FORBIDDEN",
    "HANG",
    "Answer",
    "Repo",
    "Request",
    "answer",
    "github_server",
    "graphql_limit",
    "primary_limit",
    "secondary_limit",
    "slow",
]
