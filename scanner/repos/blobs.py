"""Read many blobs with few git commands, and none that is over the size limit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from scanner.repos.git import GitError, LocalRepo
from scanner.repos.tree import Unread

_BYTES_PER_COMMAND = 16 << 20
_INCOMPLETE = "If it is a partial clone, scan its URL instead."


class BlobSource(Protocol):
    def prepare(self, ids: Iterable[str]) -> None: ...

    def read(self, ids: Sequence[str], limit: int) -> Iterator[bytes | Unread]: ...


class Blobs:
    """`fetch` brings blobs into the repo. Without it, they must all be there."""

    def __init__(
        self, repo: LocalRepo, fetch: Callable[[bytes], None] | None = None, cure: str = _INCOMPLETE
    ) -> None:
        self._cure = cure
        self._repo = repo
        self._fetch = fetch
        self._sizes: dict[str, int] = {}

    def prepare(self, ids: Iterable[str]) -> None:
        """Fetch and measure, in one batch, those that are new."""
        new = sorted({blob for blob in ids if blob not in self._sizes})
        if not new:
            return
        if self._fetch:
            self._fetch(_lines(new))
        try:
            answer = self._repo.ask("cat-file", "--batch-check", "--buffer", stdin=_lines(new))
        except GitError as error:
            if error.status is None:
                raise
            raise GitError(f"{error}. {self._cure}", error.status) from None
        for blob, line in zip(new, answer.splitlines(), strict=True):
            kind, _, size = line.partition(b" ")[2].partition(b" ")
            if kind != b"blob":
                raise GitError(f"the repo lacks the object {blob}. {self._cure}")
            self._sizes[blob] = int(size)

    def read(self, ids: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        self.prepare(ids)
        batches = self._batches(blob for blob in ids if self._sizes[blob] <= limit)
        contents = (content for batch in batches for content in self._read_batch(batch))
        for blob in ids:
            yield next(contents) if self._sizes[blob] <= limit else Unread.TOO_LARGE

    def _batches(self, ids: Iterable[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        size = 0
        for blob in ids:
            batch.append(blob)
            size += self._sizes[blob]
            if size >= _BYTES_PER_COMMAND:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _read_batch(self, ids: list[str]) -> Iterator[bytes]:
        answer = self._repo.ask("cat-file", "--batch", "--buffer", stdin=_lines(ids))
        start = 0
        for blob in ids:
            header = f"{blob} blob {self._sizes[blob]}\n".encode()
            if not answer.startswith(header, start):
                raise GitError(f"the object {blob} can't be read. Check the repo with 'git fsck'.")
            start += len(header)
            yield answer[start : start + self._sizes[blob]]
            start += self._sizes[blob] + len(b"\n")


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in ids).encode()
