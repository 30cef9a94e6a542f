"""SQL may come from the repo under review: what it can't do, and how it is stopped."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from scanner.config.model import QueryConfig
from scanner.query.database import Database
from scanner.query.model import QueryError
from tests.cli.query_org import facts as facts
from tests.cli.query_org import query
from tests.harness import COMMAND, write_tree

ENDLESS = "select count(*) from range(1000000) a, range(100000000) b where a.range + b.range < 0"
REFUSED = {
    "from read_text('private.csv')": "can't use read_text()",
    "select (select count(*) from glob('*'))": "can't use glob()",
    "from 'private.csv'": "can't use files",
    "from private.csv": "can't use files",
    "from '{facts}/acme__infra.json'": "can't use files",
    "from '{facts}/instances/acme__infra.jsonl.gz'": "can't use files",
    "from 'http://127.0.0.1:9/a.csv'": "can't use files",
    "from query('from read_text(''private.csv'')')": "can't use query()",
    "from enable_logging(storage = 'stdout')": "can't use enable_logging()",
    "select getenv('PRIVATE')": "getenv",
    "copy repos to 'out.csv'": "can only read",
    "attach 'out.db'": "can only read",
    "load json": "can only read",
    "set enable_external_access = true": "can only read",
    "select 1; delete from repos": "can only read",
    "explain analyze copy repos to 'out.csv'": "can only read",
}


@pytest.mark.parametrize(("sql", "said"), REFUSED.items())
def test_sql_only_reads_the_tables(facts, sql, said):
    write_tree(".", {"private.csv": "word\nhunter2\n"})
    sql = sql.format(facts=str(facts).replace("'", "''"))
    done = query(sql, facts, code=2, env={"PRIVATE": "hunter2"})
    assert said in done.stderr
    assert "hunter2" not in done.stdout + done.stderr
    assert os.listdir() == ["private.csv"]


@pytest.mark.parametrize(
    ("sql", "limit", "said"),
    [
        (ENDLESS, "timeout_seconds = 1", "query.timeout_seconds"),
        ("select len(list(range)) from range(1000000000)", "memory_mib = 64", "more than 64 MiB"),
        ("select len(range(200000000))", "memory_mib = 64", "more than 64 MiB"),
        ("from range(1000000000000)", "memory_mib = 64", "The result is too large"),
    ],
)
def test_a_runaway_query_is_stopped(facts, sql, limit, said):
    write_tree(".", {"tffacts.toml": f"[query]\n{limit}\n"})
    done = query(sql, facts, "--config", "tffacts.toml", code=2)
    assert said in done.stderr
    assert done.stdout == ""
    assert os.listdir() == ["tffacts.toml"]


def test_a_failed_query_does_not_spoil_the_next():
    database = Database([], [], QueryConfig())
    with pytest.raises(QueryError, match="stop here"):
        database.ask("select error('stop here')")
    with pytest.raises(QueryError, match="not available"):
        database.ask("from repos")
    assert database.ask("select 1").rows == [(1,)]


def test_python_files_in_the_current_directory_are_not_run():
    write_tree(".", {"msgspec.py": "open('ran', 'w')"})
    assert Database([], [], QueryConfig()).ask("select 1").rows == [(1,)]
    assert not Path("ran").exists()


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc")
def test_ctrl_c_ends_the_query_and_its_process(facts):
    command = [*COMMAND, "query", ENDLESS, "--facts", facts]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (worker := children.read_text().strip()):
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == 130
    assert not Path("/proc", worker).exists()
