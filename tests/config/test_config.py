"""Which config is read, what it may hold, and how mistakes are reported."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

from scanner import __version__
from scanner.config.model import DEFAULT_WEIGHTS, Config, parse_config
from scanner.config.reader import TRUSTED_ONLY, decode_config
from scanner.errors import InputError
from scanner.workflows.inputs.config_file import load_config
from tests.harness import PROJECT, tffacts, write_tree

ALL_ZERO = "[hygiene.weights]\n" + "".join(f"{name} = 0\n" for name in DEFAULT_WEIGHTS)
MISTAKES = [
    ("[scna]", "Did you mean scan?"),
    ("scan.ignore_dir = []", "Did you mean scan.ignore_dirs?"),
    ("opentofu = true", "Did you mean scan.opentofu?"),
    ("hygiene.weights.pined = 1", "Did you mean hygiene.weights.pinned?"),
    ('"https://hunter2@host" = 1', "unknown key"),
    ('scan = "hunter2"', "scan must be a table"),
    ('scan.opentofu = "hunter2"', "scan.opentofu must be true or false"),
    ('scan.ignore_dirs = "hunter2"', "scan.ignore_dirs must be a list"),
    ('scan.ignore_dirs = ["a", 1]', "scan.ignore_dirs[1] must be a string"),
    ("modules.aliases.hunter2 = 1", "each value in modules.aliases must be a string"),
    ("hygiene.weights.pinned = true", "hygiene.weights.pinned must be a number"),
    *[(f"hygiene.weights.pinned = {n}", "0 or more") for n in ("-1", "nan", "inf")],
    ('findings.severity.lock-missing = "hunter2"', "findings.severity.lock-missing must be one of"),
    ('findings.severity."https://hunter2@host" = 1', 'findings.severity."..." must be one of'),
    (ALL_ZERO, "all 0"),
    ("[scan]\nopentofu = hunter2", "line 2"),
    ("[hunter2]\n[hunter2]", "set twice"),
    ('a = "hunter2', "end of document"),
    ("a = " + "[" * 5000, "nested too deeply"),
    ("a = " + "9" * 5000, "not valid TOML"),
    ('a = "\xe9"', "Save it as UTF-8"),
]


def test_the_example_and_the_docs_hold_every_key():
    example = tomllib.loads((PROJECT / "config.example.toml").read_text("utf-8"))
    assert example | {"environments": [], "rules": []} == msgspec.json.decode(
        msgspec.json.encode(Config())
    )
    page = (PROJECT / "docs" / "config.md").read_text("utf-8")
    assert [
        key for table in example for key in example[table] if f"`{table}.{key}" not in page
    ] == []


def test_the_flag_wins_over_the_environment_and_that_over_the_local_file(monkeypatch):
    assert load_config(None) == Config()
    write_tree(
        ".", {f"{n}.toml": f"scan.ignore_dirs = ['{n}']" for n in ("tffacts", "env", "flag")}
    )
    assert load_config(None).scan.ignore_dirs == ("tffacts",)
    monkeypatch.setenv("TFFACTS_CONFIG", "env.toml")
    assert load_config(None).scan.ignore_dirs == ("env",)
    monkeypatch.setenv("TFFACTS_CONFIG", "gone.toml")
    assert load_config(Path("flag.toml")).scan.ignore_dirs == ("flag",)
    with pytest.raises(InputError, match="TFFACTS_CONFIG names gone"):
        load_config(None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_partial_weights_in_any_encoding(encoding):
    config = parse_config("[hygiene.weights]\r\npinned = 0.5\r\n".encode(encoding), "c", True)
    assert config.hygiene.weights == DEFAULT_WEIGHTS | {"pinned": 0.5}


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_is_named_without_its_value(text, message):
    with pytest.raises(InputError, match=r"^my\.toml") as raised:
        parse_config(text.encode("latin-1"), "my.toml", trusted=True)
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)


class Sink(msgspec.Struct):
    job: Literal["a", "b"]
    url: Annotated[str, TRUSTED_ONLY] | None = None


class Sinks(msgspec.Struct):
    one: Sink | None = None
    many: tuple[Sink, ...] = ()


@pytest.mark.parametrize(("table", "key"), [("[one]", "one"), ("[[many]]", r"many\[0\]")])
def test_a_marked_key_needs_a_trusted_file(table, key):
    harmless = f"{table}\njob = 'a'\n".encode()
    assert decode_config(harmless, Sinks, "c", trusted=False) != Sinks()
    assert "url='u'" in repr(decode_config(harmless + b"url = 'u'", Sinks, "c", trusted=True))
    with pytest.raises(InputError, match=rf"{key}\.url names a host.*--config"):
        decode_config(harmless + b"url = 'u'", Sinks, "c", trusted=False)
    with pytest.raises(InputError, match=rf'{key}\.job is missing. Set it to one of "a", "b"'):
        decode_config(table.encode(), Sinks, "c", trusted=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('requires = ">=99"\nnewer_key = 1', f"requires tffacts >=99, and this is {__version__}."),
        ('requires = "0.2"', "requires must be a range of versions"),
        ("requires = 0.2", "requires must be a range of versions"),
        ('requires = ">= 0.2, <99"\nnewer_key = 1', "unknown key newer_key"),
    ],
)
def test_requires_is_checked_before_any_other_key(tmp_path, text, message):
    (tmp_path / "tffacts.toml").write_text(text)
    assert message in tffacts("aggregate", cwd=tmp_path, code=2).stderr
