"""Registry tokens, from where Terraform and OpenTofu take them."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from scanner.errors import InputError
from scanner.files.reading import read_input
from scanner.hcl.blocks import SourceText
from scanner.hcl.reader.json_syntax import read_json
from scanner.hcl.reader.native import read_native
from scanner.lookups.hosts import canonical

_PREFIX = "TF_TOKEN_"


def registry_tokens(warn: Callable[[str], None]) -> dict[str, str]:
    """Give each host's token. A variable wins over the files, and Terraform's over OpenTofu's."""
    tokens: dict[str, str] = {}
    for path in filter(os.path.isfile, _config_files()):
        try:
            tokens.update(_file_tokens(path))
        except InputError as error:
            warn(f"{error} Its registry tokens are not used.")
    for name, token in sorted(os.environ.items()):
        if name.startswith(_PREFIX) and token.strip():
            host = name.removeprefix(_PREFIX).replace("__", "-").replace("_", ".")
            tokens[canonical(host)] = token.strip()
    return tokens


def _config_files() -> list[Path]:
    if chosen := os.environ.get("TF_CLI_CONFIG_FILE") or os.environ.get("TERRAFORM_CONFIG"):
        return [Path(chosen)]
    if sys.platform == "win32":
        top = Path(os.path.expanduser(os.environ.get("APPDATA", "~")))
        files = [top / "tofu.rc", top / "terraform.rc", *_files_in(top / "terraform.d")]
    else:
        top = Path(os.path.expanduser("~"))
        files = [top / ".tofurc", top / ".terraformrc", *_files_in(top / ".terraform.d")]
    if xdg := os.environ.get("XDG_CONFIG_HOME"):
        return [Path(xdg, "opentofu", "tofurc"), *_files_in(Path(xdg, "opentofu")), *files]
    return files


def _files_in(directory: Path) -> list[Path]:
    return sorted([*directory.glob("*.tfrc"), *directory.glob("*.tfrc.json")])


def _file_tokens(path: Path) -> Iterator[tuple[str, str]]:
    source = SourceText(path.name, read_input(path).decode(errors="replace"))
    body = read_json(source) if source.text.lstrip().startswith("{") else read_native(source)
    if body is None or source.problems:
        raise InputError(f"{path} has a syntax error at line {source.problems[0].line}.")
    for block in body.blocks("credentials", 1):
        token = block.value("token")
        if block.labels and isinstance(token, str) and token:
            yield canonical(block.labels[0]), token
