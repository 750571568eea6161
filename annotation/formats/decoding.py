"""Bytes to text."""

import codecs
import io
from typing import IO

import chardet

SAMPLE_BYTES = 2**16
# A noncharacter stands in for bytes that cannot be decoded, so that only the record that holds them is refused.
UNDECODABLE = "\ufdd0"
_MARK_UNDECODABLE = "legalai-mark-undecodable"
codecs.register_error(_MARK_UNDECODABLE, lambda error: (UNDECODABLE, error.end))

_ENCODINGS = ("utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def encoding_of(sample: bytes) -> str:
    return chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), _MARK_UNDECODABLE)


def text_stream(stream: IO[bytes], encoding: str) -> io.TextIOWrapper:
    """The stream as text, with its line ends untouched."""
    return io.TextIOWrapper(stream, encoding, _MARK_UNDECODABLE, newline="")
