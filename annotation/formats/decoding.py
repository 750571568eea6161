"""Bytes to text."""

import codecs
import io
import re
from typing import IO

from charset_normalizer import from_bytes

SAMPLE_BYTES = 2**16
# A noncharacter stands in for bytes that cannot be decoded, so that only the record that holds them is refused.
UNDECODABLE = "\ufdd0"
_MARK_UNDECODABLE = "legalai-mark-undecodable"
codecs.register_error(_MARK_UNDECODABLE, lambda error: (UNDECODABLE, error.end))

_WHOLE_CHARACTERS = re.compile(rb"(?:..)*.[\x00-\x2f]", re.DOTALL)


def _encoding(sample: bytes) -> str:
    if len(sample) >= SAMPLE_BYTES and (whole := _WHOLE_CHARACTERS.match(sample[:SAMPLE_BYTES])):
        sample = whole[0]
    best = from_bytes(sample, cp_isolation=["utf_8", "gb18030", "utf_16", "utf_32"], threshold=1.0).best()
    return best.encoding if best else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(_encoding(data), _MARK_UNDECODABLE).lstrip("\ufeff")


def text_stream(stream: IO[bytes], sample: bytes) -> io.TextIOWrapper:
    """The stream as text, with its line ends untouched. `sample` is its first SAMPLE_BYTES."""
    encoding = _encoding(sample)
    return io.TextIOWrapper(stream, "utf_8_sig" if encoding == "utf_8" else encoding, _MARK_UNDECODABLE, newline="")
