"""The records of a JSON file, one at a time: JSON lines, an array, or objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import IO

from annotation.formats.limits import MAX_RECORD_LENGTH

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_ARRAY_START = re.compile(r"\s*\[\s*[{\]]")
_CHUNK = 2**18


def _cause(error: ValueError | RecursionError) -> ValueError:
    if isinstance(error, json.JSONDecodeError):
        return ValueError(f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
    return ValueError("not valid JSON: a number is too long or the nesting too deep")


def _lines(text: IO[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_LENGTH), ""), 1):
        if len(line) == MAX_RECORD_LENGTH:
            raise ValueError(f"line {number} is longer than {MAX_RECORD_LENGTH:,} characters; the rest was not read")
        if line := line.strip(" \t\r\n,\ufeff\x1a\u3000"):
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield number, _cause(error)


def _values(text: IO[str]) -> Iterator[tuple[int, object]]:
    """A value's number is its place in the file, because a whole array is often on one line."""
    buffer, position, number, depth = "", 0, 1, 0
    while True:
        gap = _BETWEEN_VALUES.match(buffer, position)
        if gap:
            position, depth = gap.end(), depth + gap[0].count("[") - gap[0].count("]")
        try:
            value, position = _DECODER.raw_decode(buffer, position)
        except (ValueError, RecursionError) as error:
            rest = buffer[position:]
            more = text.read(max(_CHUNK, len(rest))) if len(rest) < MAX_RECORD_LENGTH else ""
            if more:
                buffer, position = rest + more, 0
                continue
            if len(rest) >= MAX_RECORD_LENGTH:
                yield number, ValueError(f"no valid JSON value ends within {MAX_RECORD_LENGTH:,} characters")
            elif rest:
                yield number, ValueError(f"{_cause(error)}; the rest of the file was not read")
            elif depth:
                yield number, ValueError("the file ends before its JSON array does; it may be cut short")
            return
        yield number, value
        number += 1


def _is_json_lines(start: str) -> bool:
    first, *others = [line for line in start.split("\n", 50)[:50] if line.strip()] or [""]
    if _ARRAY_START.match(start):
        return False
    spread_over_lines = first.rstrip().endswith(("{", "[", ",")) and not first.rstrip().endswith("},")
    return not spread_over_lines or any(line.startswith('{"') for line in others[:1])


def json_values(text: IO[str], start: str) -> Iterator[tuple[int, object]]:
    """Each value with its number; a ValueError stands in for one that cannot be read."""
    return _lines(text) if _is_json_lines(start) else _values(text)
