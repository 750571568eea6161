"""Folders, zip files and compressed streams, within the limits. Nothing is unpacked under its own name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from annotation.formats.decoding import decode, encoding_of
from annotation.formats.limits import MAX_ARCHIVE_MEMBERS, MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES, MB, size_in_words

DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
UNREAD_ARCHIVES = {b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7z", b"\x28\xb5\x2f\xfd": "Zstandard"}

# Files that systems, editors and CAIL2018 put beside the cases.
_NOT_CASES = re.compile(
    r"(?:^|/)(?:\.[^/.]|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini|law\.txt|accu\.txt|(?:readme|license)(?:\.\w+)?)$)",
    re.IGNORECASE,
)
_UTF8_NAME = 0x800
_ALWAYS_ALLOWED_BYTES = 64 * MB


class LimitError(ValueError):
    """Ends the whole file, and not just the member being read."""


def holds_cases(name: str) -> bool:
    return not _NOT_CASES.search(name)


def files_in(folder: Path) -> list[Path]:
    """In natural order, so that 2.txt comes before 10.txt."""
    files = [path for path in folder.rglob("*") if holds_cases(path.relative_to(folder).as_posix()) and path.is_file()]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), path.as_posix()))


class Allowance:
    """How many more bytes one file may unpack to, over all its levels."""

    def __init__(self, file_size: int) -> None:
        self.left = min(MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, file_size * MAX_UNPACK_RATIO))

    def check(self, size: int) -> None:
        if size > self.left:
            limit = size_in_words(MAX_UNPACKED_BYTES)
            raise LimitError(f"the archive unpacks to more than {limit}, or {MAX_UNPACK_RATIO:,} times its own size")


class Metered(io.RawIOBase):
    """A stream that starts with bytes already read from it, and charges the rest to an allowance."""

    def __init__(self, start: bytes, rest: IO[bytes], allowance: Allowance) -> None:
        self._start, self._rest, self._allowance = io.BytesIO(start), rest, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        self._allowance.check(len(data))
        self._allowance.left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def zip_members(archive: zipfile.ZipFile, allowance: Allowance) -> list[tuple[str, zipfile.ZipInfo]]:
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_MEMBERS:
        raise LimitError(f"the archive holds more than {MAX_ARCHIVE_MEMBERS:,} files")
    allowance.check(sum(member.file_size for member in members))
    # Chinese Windows writes names in GBK and macOS in UTF-8, and neither says so.
    unmarked = {
        member: member.filename.encode("cp437")
        for member in members
        if not member.flag_bits & _UTF8_NAME and member.filename == member.orig_filename
    }
    encoding = encoding_of(b"\n".join(unmarked.values()))
    names = {member: decode(name, encoding) for member, name in unmarked.items()}
    named = [(names.get(member, member.filename).replace("\\", "/"), member) for member in members]
    return [
        (PurePosixPath(name).as_posix(), member)
        for name, member in named
        if not name.endswith("/") and holds_cases(name)
    ]
