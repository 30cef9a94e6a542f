"""Names that are safe on every file system."""

import re

# What some file system refuses or reads as a path, and a dot that would hide the file.
_UNSAFE = re.compile(r'^\.|[\x00-\x1f\x7f\\:*?"<>|\ud800-\udfff]')


def repo_stem(repo: str) -> str:
    """Give a repo's name as a file name that is safe everywhere: `acme__infra`."""
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", repo.replace("/", "__"))
