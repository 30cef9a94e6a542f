"""Choose which of a directory's files Terraform or OpenTofu would load, and read them."""

from collections.abc import Mapping

from scanner.loader.diagnostics import Diagnostics
from scanner.loader.reading import ConfigFile, read_file
from scanner.repos.tree import Unread, join
from scanner.terraform.file_names import OPENTOFU_SUFFIXES, opentofu_twin


def read_files(
    directory: str, contents: Mapping[str, bytes | Unread], opentofu: bool, diagnostics: Diagnostics
) -> list[ConfigFile]:
    files = []
    for name, content in contents.items():
        path = join(directory, name)
        if name.endswith(OPENTOFU_SUFFIXES) and not opentofu:
            cure = "Set scan.opentofu = true to read it."
            diagnostics.add("warning", "OpenTofu file not parsed", cure, path)
        elif opentofu and opentofu_twin(name) in contents:
            continue
        elif file := read_file(path, content, diagnostics):
            files.append(file)
    return files
