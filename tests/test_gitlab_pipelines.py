"""The scripts of the example GitLab pipelines, run as a runner does: in one shell, in turn."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import yaml

from tests.cli.test_diff import DATABASE, root
from tests.git_server import serving
from tests.harness import COMMAND, PROJECT, checkout, commit, git, program, write_tree
from tests.output.sinks.test_codequality import read_report
from tests.registry_server import registry, releases_config

UNPINNED = 'module "queue" {\n  source = "acme/queue/aws"\n}\n'


def job_of(pipeline, name):
    return yaml.safe_load((PROJECT / f"docs/workflows/gitlab/{pipeline}.yml").read_bytes())[name]


def run(job, directory, code=0, **variables):
    script = "\n".join([f'tffacts() {{ {shlex.join(COMMAND)} "$@"; }}', *job["script"]])
    done = subprocess.run(
        [program("bash"), "-eo", "pipefail", "-c", script],
        cwd=directory,
        env={**os.environ, "TMPDIR": os.getcwd(), **variables},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done.stderr
    return done.stdout


def test_a_merge_request_gets_a_report_and_a_review():
    origin = "https://gitlab-ci-token:hunter2@gitlab.test/acme/cloud/infra.git"
    files = {"main.tf": root("a"), "db.tf": DATABASE.format("x")}
    repo = checkout("infra", files, origin)
    base = git(repo, "rev-parse", "HEAD")
    git(repo, "switch", "--detach")
    commit(repo, {"db.tf": "", "lib/main.tf": "variable {"})

    job = job_of("merge-request", "terraform-findings")
    run(job, repo)
    items = read_report(repo / job["artifacts"]["reports"]["codequality"])
    assert (items[0]["check_name"], items[0]["location"]["path"]) == ("parse-error", "lib/main.tf")
    job = job_of("merge-request", "terraform-review")
    assert "aws_db_instance.x" in run(job, repo, code=1, CI_MERGE_REQUEST_DIFF_BASE_SHA=base)


def test_the_second_night_builds_on_the_cache(tmp_path):
    job = job_of("nightly", "terraform-facts")
    repo = checkout("git/acme/cloud/infra.git", {"main.tf": root("a")})
    with serving(tmp_path / "git") as hub, registry({"acme/queue/aws": ["1.0.0"]}) as server:
        name = "acme/cloud/infra"
        project = {"path_with_namespace": name, "http_url_to_repo": f"{hub.url}/{name}.git"}
        listing = "/api/v4/groups/acme/projects?include_subgroups=true&with_shared=false"
        answer = 200, {}, json.dumps([project]).encode()
        server.answers[f"{listing}&order_by=id&sort=asc&per_page=100"] = answer
        config = releases_config(server.url)
        variables = {
            "TFFACTS_CONFIG": str(write_tree(tmp_path, {"ci.toml": config}) / "ci.toml"),
            "CI_API_V4_URL": f"{server.url}/api/v4",
            "TFFACTS_GROUP": "acme",
            "GITLAB_TOKEN": "hunter2",
        }
        run(job, write_tree("first", {}), SOURCE_DATE_EPOCH="1767237420", **variables)
        second = write_tree("second", {})
        for path in job["cache"]["paths"]:
            shutil.move(Path("first", path), second)
        commit(repo, {"queue.tf": UNPINNED})
        said = run(job, second, SOURCE_DATE_EPOCH="1767323820", **variables)
    assert "1 new" in said
    assert all((second / path).is_file() for path in job["artifacts"]["paths"])
    assert json.loads((second / "history.json").read_bytes())["days"] == [
        "2026-01-01",
        "2026-01-02",
    ]
