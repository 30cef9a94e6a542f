"""Look for more than linear time, which coverage can't see inside a regular expression.

Slices of an input are repeated until it is large, and then until it is ten times as large.
"""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from fuzz.mutation import TOKENS
from fuzz.targets import run

_SIZES = (10_000, 100_000, 1_000_000)
_SUSPECT, _GUILTY = 12, 30
_NOISE_SECONDS = 0.005
_BOUNDARY = re.compile(rb"(?<=[\n,{\[/])|\A|\Z")


class Pump(NamedTuple):
    """`piece` is repeated at `at`. A serial number at `numbered` makes its names distinct."""

    at: int
    piece: bytes
    numbered: int | None

    def repeated(self, times: int) -> bytes:
        if self.numbered is None:
            return self.piece * times
        head, tail = self.piece[: self.numbered], self.piece[self.numbered :]
        return b"".join(b"%b%d%b" % (head, number, tail) for number in range(times))


def check_growth(target: str, directory: Path, seconds: float) -> tuple[int, int]:
    """Give the numbers of trials and of finds, which are saved beside the corpus."""
    corpus = [path.read_bytes() for path in (directory / "corpus").iterdir()]
    random, deadline = Random(), time.monotonic() + seconds
    trials = finds = 0
    while time.monotonic() < deadline:
        data = min(random.choices(corpus, k=2), key=len)
        pumps = [_random_pump(data, random) for _ in range(random.randint(1, 2))]
        trials += 1
        if not _is_linear(target, data, pumps, directory / "pumping"):
            (directory / "pumping").replace(directory / f"superlinear-{time.time_ns()}")
            finds += 1
    (directory / "pumping").unlink(missing_ok=True)
    return trials, finds


def _random_pump(data: bytes, random: Random) -> Pump:
    at = random.randint(0, len(data))
    choice = random.random()
    if choice < 0.2:
        return Pump(at, random.choice([" ", "\\", "a", *TOKENS]).encode(), None)
    if choice < 0.6:
        return Pump(at, data[at : at + random.randint(1, 8)], None)
    boundaries = [found.start() for found in _BOUNDARY.finditer(data)]
    at, *ends = boundaries[random.randrange(len(boundaries)) :][:8]
    piece = data[at : random.choice(ends or [at])]
    word_ends = [word.end() for word in re.finditer(rb"\w+", piece)]
    return Pump(at, piece, random.choice([None, *word_ends[:3]]))


def _is_linear(target: str, data: bytes, pumps: Sequence[Pump], trial: Path) -> bool:
    def seconds(size: int) -> float:
        """The input is saved before it runs, so one that crashes or hangs is left behind."""
        trial.write_bytes(pumped := _pumped(data, pumps, size))
        start = time.process_time()
        run(target, pumped)
        return time.process_time() - start

    smaller = seconds(_SIZES[0])
    for size in _SIZES[1:]:
        larger = seconds(size)
        if larger < max(_SUSPECT * smaller, _NOISE_SECONDS):
            return True
        # A pause of the collector won't come twice. The second size differs, to miss the caches.
        limit = max(_GUILTY * smaller, 100 * _NOISE_SECONDS)
        if larger > limit and seconds(size + size // 50) > limit:
            return False
        smaller = larger
    return True


def _pumped(data: bytes, pumps: Sequence[Pump], size: int) -> bytes:
    times = size // (sum(len(pump.piece) for pump in pumps) or size)
    for pump in sorted(pumps, key=lambda pump: -pump.at):
        data = data[: pump.at] + pump.repeated(times) + data[pump.at :]
    return data
