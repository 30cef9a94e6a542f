"""Find the config that a command runs with, and check it."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct

from scanner.config.findings import name_clashes
from scanner.config.model import Config, FindingsConfig, parse_config
from scanner.config.reader import decode_part
from scanner.errors import InputError
from scanner.files.reading import read_input

LOCAL_CONFIG = Path("tffacts.toml")


class _OnlyRules(Struct, frozen=True):
    rules: tuple[dict[str, Any], ...] = ()


def named_config(path: Path | None) -> Path | None:
    """Give the file that the user chose, by `--config` or else by `TFFACTS_CONFIG`."""
    from_environment = os.environ.get("TFFACTS_CONFIG")
    if path is not None or not from_environment:
        return path
    if not os.path.exists(from_environment):
        raise InputError(
            f"TFFACTS_CONFIG names {from_environment}, which does not exist. Correct or unset it."
        )
    return Path(from_environment)


def load_config(path: Path | None) -> Config:
    """Read `--config`, else `TFFACTS_CONFIG`, else `./tffacts.toml`, else give the defaults."""
    if named := named_config(path):
        return read_config(read_input(named), str(named), trusted=True)
    if not os.path.lexists(LOCAL_CONFIG):
        return Config()
    if not os.path.isfile(LOCAL_CONFIG):  # Reading a FIFO or a device may never end.
        raise InputError(f"{LOCAL_CONFIG} is not a regular file. Remove it or pass --config.")
    return read_config(read_input(LOCAL_CONFIG), str(LOCAL_CONFIG), trusted=False)


def read_config(data: bytes, name: str, trusted: bool) -> Config:
    config = parse_config(data, name, trusted)
    if config.rules or config.findings != FindingsConfig():
        # Imported here, since most commands run no rule.
        from scanner.analysis.findings.rules.built_in import RULE_NAMES

        names = [*RULE_NAMES, *(rule.name for rule in config.rules)]
        problems = (*name_clashes(config.rules, RULE_NAMES), *config.findings.unknown_rules(names))
        if problems:
            raise InputError(f"{name}: {problems[0]}")
    return config


def unused_local_rules(in_use: Path) -> set[str]:
    """Name the house rules that ./tffacts.toml has and the config in use lacks."""
    if not (os.path.isfile(LOCAL_CONFIG) and os.path.isfile(in_use)):  # A pipe reads only once.
        return set()
    try:
        return _rule_names(LOCAL_CONFIG) - _rule_names(in_use)
    except InputError:  # A mistake in a file that is not in use must not stop the run.
        return set()


def _rule_names(path: Path) -> set[str]:
    rules = decode_part(read_input(path), _OnlyRules, str(path)).rules
    return {str(rule.get("name")) for rule in rules}
