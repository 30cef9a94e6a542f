"""`scan` against other parsers, with one job and with two, and at ten times the size."""

from pathlib import Path

from bench.invent import write_repos
from bench.measure import TFFACTS, Cost, in_turn, report
from bench.peers import peer

# python-hcl2 would take minutes on every file.
_HCL2_SAMPLE = 50

# Repos, modules in each, and units in each module's main file.
_SMALL = (10, 20, 10)
_TEN_TIMES = {"repos": (100, 20, 10), "modules": (10, 200, 10), "bytes per file": (10, 20, 100)}


def _scan(scratch: Path, repos: list[Path]) -> list[object]:
    config = scratch / "config.toml"
    config.write_text("scan.ignore_dirs = []\n", encoding="utf-8")
    return [*TFFACTS, "scan", *repos, "--out", scratch / "facts", "--config", config]


def _size(files: list[Path]) -> int:
    return sum(path.stat().st_size for path in files)


def _repos(scratch: Path, checkouts: Path | None) -> list[Path]:
    if checkouts:
        return sorted(path for path in checkouts.iterdir() if path.is_dir())
    return write_repos(scratch / "src", 10, 200, 10)


def _tf_files(repo: Path) -> list[Path]:
    return [
        path
        for path in sorted(repo.rglob("*.tf"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(repo).parts)
    ]


def scan(scratch: Path, checkouts: Path | None = None) -> None:
    repos = _repos(scratch, checkouts)
    files = [path for repo in repos for path in _tf_files(repo)]
    sample = files[::_HCL2_SAMPLE]
    ours, go, hcl2, reading = in_turn(
        [
            _scan(scratch, repos),
            peer(scratch, "pygohcl", files),
            peer(scratch, "python-hcl2", sample),
            peer(scratch, "read", files),
        ]
    )
    scale = _size(files) / _size(sample)
    print(f"scan of {len(files):,} files, {_size(files) / 1e6:.0f} MB; CPU time against the scan's")
    report("scan", ours)
    report("HashiCorp's parser (pygohcl)", go, ours)
    label = f"python-hcl2, from 1 file in {_HCL2_SAMPLE}"
    report(label, Cost(hcl2.cpu * scale, hcl2.wall * scale, hcl2.peak_mib), ours)
    report("only reading the files", reading, ours)


def jobs(scratch: Path, checkouts: Path | None = None) -> None:
    repos = _repos(scratch, checkouts)
    largest = max(repos, key=lambda repo: _size(_tf_files(repo)))
    for label, targets in {f"{len(repos)} repos": repos, "the largest alone": [largest]}.items():
        commands = [[*_scan(scratch, targets), "--jobs", count] for count in (1, 2)]
        one, two = in_turn(commands, rounds=7)
        print(f"scan of {label}; elapsed time against that of two jobs")
        report("--jobs 2", two)
        report("--jobs 1", one, two, by=lambda cost: cost.wall)


def growth(scratch: Path) -> None:
    print("scan of ten times the input; CPU time against the first")
    sizes = {"": _SMALL, **_TEN_TIMES}
    small, *larger = in_turn(
        [_scan(scratch, write_repos(scratch / f"src {name}", *sizes[name])) for name in sizes]
    )
    report("10 repos of 20 modules", small)
    for name, cost in zip(_TEN_TIMES, larger, strict=True):
        report(f"ten times the {name}", cost, small)
