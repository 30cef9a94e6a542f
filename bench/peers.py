"""Do to a list of files only what a peer does: `python -m bench.peers NAME LIST`."""

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path


def _parser(name: str) -> Callable[[str], object]:
    if name == "pygohcl":
        import pygohcl

        return lambda text: pygohcl.loads(text, keep_interpolations=True)
    if name == "python-hcl2":
        import hcl2

        return hcl2.loads
    return len


def main(name: str, listing: str) -> None:
    parse = _parser(name)
    for path in Path(listing).read_text(encoding="utf-8").splitlines():
        with contextlib.suppress(Exception):  # Each refuses some files, in its own way.
            parse(Path(path).read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(*sys.argv[1:])
