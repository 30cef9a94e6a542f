"""`org`, cold and warm, against a stand-in for GitHub on this machine."""

import os
from pathlib import Path

from bench.invent import repo_files
from bench.measure import TFFACTS, report, run

_DISTINCT_REPOS = 20


def org(scratch: Path) -> None:
    # A child's peak memory starts at this process's, so load the server only now.
    from tests.github_server import github_server

    print("org, on repos of three modules; a warm run against the cold one, by wall time")
    for repos in (100, 1_000):
        with github_server() as hub:
            for number in range(repos):
                files = repo_files(f"repo-{number % _DISTINCT_REPOS}", 3, 3)
                hub.add(f"acme/repo-{number}", files)
            config = scratch / "config.toml"
            config.write_text(hub.config())
            os.environ.update(hub.env)
            command = [*TFFACTS, "org", "acme", "--config", config, "--out", scratch / str(repos)]
            cold = None
            for label in ("cold", "warm"):
                hub.requests.clear()
                cost = run(*command)
                report(f"{repos:,} repos, {label}", cost, cold, by=lambda each: each.wall)
                graphql, git = hub.count("graphql"), hub.count("git")
                print(f"    requests: {hub.count() - graphql} REST, {graphql} GraphQL, {git} git")
                cold = cost
