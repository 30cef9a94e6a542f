"""The frame around every command: help, usage errors, streams and signals."""

import json
import os
import re
import signal
import subprocess

import pytest

from scanner import __version__
from scanner.cli.app import COMMANDS
from tests.harness import COMMAND, tffacts, write_tree
from tests.schema import sample_facts


def run_and_list_imports(*args):
    done = tffacts(*args, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    return done.stdout, loaded


def test_version_loads_no_command():
    printed, loaded = run_and_list_imports("--version")
    assert printed == f"tffacts {__version__}\n"
    assert not loaded & {"rich", "msgspec", "scanner.cli.options"}


def test_scan_loads_no_rule_or_sink():
    config = 'sinks.default = ["html"]'
    write_tree(".", {"tffacts.toml": config, "infra/main.tf": ""})
    _, loaded = run_and_list_imports("scan", "infra")
    assert not loaded & {"scanner.analysis", "scanner.output.sinks"}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_an_example_on_its_own_line(command):
    lines = tffacts(*command.split(), "--help", env={"COLUMNS": "80"}).stdout.splitlines()
    assert any(line.strip().startswith(f"tffacts {command}") for line in lines)
    assert max(map(len, lines)) <= 80
    assert not re.search(r"[{}]|\[\[|\.\.\.\W*\.\.\.", lines[0])
    assert not re.search(r"<(list|str|path|int)", "".join(lines), re.I)
    if command:
        assert "  --config FILE " in "".join(lines)
        assert not re.search(r"\[(default|required|x>)", "".join(lines))


@pytest.mark.parametrize(
    ("args", "message"),
    [(["validate", "--confg", "a"], "--config"), (["valdate"], "Did you mean 'validate'")],
)
def test_bad_usage_gets_one_plain_message(args, message):
    done = tffacts(*args, code=2)
    assert done.stderr.startswith("error: ") and message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 2)


def test_errors_spell_out_terminal_escapes():
    done = tffacts("validate", "a", "--config", "\x1b[2J\u202e.toml", code=2)
    assert done.stderr.startswith(r"error: \x1b[2J\u202e.toml does not exist")


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_terminal_gets_errors_broken_between_words():
    screen, terminal = os.openpty()
    name = f"{'long-' * 10}name.json"
    env = {**os.environ, "COLUMNS": "40"}
    subprocess.run([*COMMAND, "validate", name], stderr=terminal, env=env)
    lines = os.read(screen, 4096).decode().splitlines()
    os.close(screen)
    os.close(terminal)
    assert lines[:2] == ["error:", f"  {name}"]
    assert lines[2].startswith("  does not exist.") and max(map(len, lines[2:])) <= 40


def test_an_ascii_stream_still_gets_utf8():
    write_tree(".", {"é.json": json.dumps(sample_facts())})
    done = tffacts("validate", ".", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout == "é.json: valid facts\n"


def test_a_closed_pipe_is_quiet():
    write_tree(".", {"a.json": json.dumps(sample_facts())})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "validate", "."], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(os.name != "posix", reason="needs a FIFO")
def test_ctrl_c_exits_130():
    os.mkfifo("slow.json")
    process = subprocess.Popen(
        [*COMMAND, "validate", "slow.json"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open("slow.json", "wb"):  # Returns once the command is reading.
        process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
