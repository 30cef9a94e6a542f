"""Read the files of a downloaded archive. None of its paths is ever used on disk."""

import bz2
import gzip
import hashlib
import io
import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, cast

from scanner.files.reading import MAX_FILE_BYTES
from scanner.lookups.hosts import LookupFailed
from scanner.lookups.modules import contents
from scanner.lookups.modules.contents import PackageFile

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_ZIP_ENTRY = b"PK\x01\x02"
# Terraform reads no others, and Python would expand them without a bound.
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_HASHES = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError),
)
_DAMAGED = "its archive is damaged. Check the file on the server."


def check_sum(data: bytes, checksum: str) -> None:
    """`checksum` is `sha256:HEX`, or the digits alone."""
    named, _, digits = checksum.lower().rpartition(":")
    algorithm = _HASHES.get(len(digits))
    if algorithm is None or named not in ("", algorithm):
        raise LookupFailed("its checksum is not in a known format. Write it as sha256:DIGITS.")
    if hashlib.new(algorithm, data, usedforsecurity=False).hexdigest() != digits:
        raise LookupFailed("its archive does not match its checksum. Find out which one changed.")


def archive_files(data: bytes) -> Iterator[PackageFile]:
    is_empty = True
    try:
        for name, content in _zip_files(data) if data.startswith(b"PK") else _tar_files(data):
            if ".." in name.replace("\\", "/").split("/"):
                raise LookupFailed(
                    "its archive has a path with '..' in it. Rebuild the archive without it."
                )
            is_empty = False
            yield PackageFile(posixpath.normpath(name.lstrip("/")), content)
    except _DAMAGE:
        raise LookupFailed(_DAMAGED) from None
    if is_empty:
        raise LookupFailed("its archive is empty. Check the file on the server.")


def _zip_files(data: bytes) -> Iterator[tuple[str, bytes | None]]:
    # Opening it would build a record for every entry first.
    if data.count(_ZIP_ENTRY) > contents.MAX_PATHS:
        raise contents.too_many_paths()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        if sum(entry.file_size for entry in entries) > contents.MAX_PACKAGE_BYTES:
            raise contents.too_many_bytes()
        for entry in entries:
            if entry.compress_type not in _ZIP_METHODS:
                raise LookupFailed(
                    "its zip file uses a compression other than deflate. Rebuild it with deflate."
                )
            with archive.open(entry) as file:
                is_read = entry.file_size <= MAX_FILE_BYTES
                yield entry.orig_filename, file.read(entry.file_size + 1) if is_read else None


def _tar_files(data: bytes) -> Iterator[tuple[str, bytes | None]]:
    opener = next((each for sign, each in _DECOMPRESSORS.items() if data.startswith(sign)), None)
    if opener is None:
        found = "a web page" if data.lstrip().startswith(b"<") else "something else"
        raise LookupFailed(f"the server sent {found} instead of an archive. Check the address.")
    bounded = cast(IO[bytes], _Bounded(opener(io.BytesIO(data))))
    with tarfile.open(fileobj=bounded, mode="r:", encoding="utf-8") as archive:
        for count, entry in enumerate(archive, 1):
            if count > contents.MAX_PATHS:
                raise contents.too_many_paths()
            entry.pax_headers = {}  # The archive keeps every entry, and these can be large.
            if entry.isdir():
                continue
            # Terraform makes an empty file of a link.
            file = archive.extractfile(entry) if entry.isfile() else None
            is_read = entry.size <= MAX_FILE_BYTES
            yield entry.name, (file.read() if file else b"") if is_read else None


class _Bounded:
    """`tarfile` reads a header of any stated size, and skips any distance."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.tell = stream.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MAX_FILE_BYTES:
            raise LookupFailed(_DAMAGED)
        self._check(self.tell() + size)
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        if position < self.tell():  # It would start over, and may do so without end.
            raise LookupFailed(_DAMAGED)
        self._check(position)
        return self._stream.seek(position)

    def _check(self, position: int) -> None:
        if position > contents.MAX_PACKAGE_BYTES:
            raise contents.too_many_bytes()
