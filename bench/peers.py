"""Do to a list of files or roots only what a peer does: `python -m bench.peers NAME LIST`."""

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


def _worker(name: str) -> Callable[[str], object]:
    if name == "tfparse":
        import tfparse

        return lambda root: tfparse.load_from_path(root, allow_downloads=False)
    parse = _parser(name)
    return lambda path: parse(Path(path).read_text(encoding="utf-8"))


def main(name: str, listing: str) -> None:
    work = _worker(name)
    for path in Path(listing).read_text(encoding="utf-8").splitlines():
        with contextlib.suppress(Exception):  # Each refuses some files, in its own way.
            work(path)


def peer(scratch: Path, name: str, paths: list[Path]) -> list[object]:
    """Give the command that runs a peer."""
    listing = scratch / f"{name}.txt"
    listing.write_text("\n".join(map(str, paths)), encoding="utf-8")
    return [sys.executable, "-m", "bench.peers", name, listing]


if __name__ == "__main__":
    main(*sys.argv[1:])
