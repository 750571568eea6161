"""Evidence spans in the shapes that other tools give them."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from annotation.formats.labels import is_blank, squeezed
from annotation.formats.limits import MAX_SPANS
from annotation.formats.records import Span
from predictor.labels import ELEMENTS

_ELEMENT_NAMES = dict(zip(ELEMENTS, ELEMENTS, strict=True)) | {
    "主体": "criminal",
    "犯罪主体": "criminal",
    "对象": "target",
    "犯罪对象": "target",
    "主观": "intentionality",
    "主观方面": "intentionality",
    "行为": "behavior",
    "犯罪行为": "behavior",
    "behaviour": "behavior",
}
_WRITTEN_SPAN = re.compile(r"(\w{1,30}):(\d{1,9})-(\d{1,9})")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def write_spans(spans: Iterable[Span]) -> str:
    """The form for one cell of a table."""
    return "；".join(f"{element}:{start}-{end}" for element, start, end in spans)


def to_utf16(spans: Iterable[Span], text: str) -> list[Span]:
    astral = [match.start() for match in _ASTRAL.finditer(text)]
    return [
        Span(name, start + bisect_left(astral, start), end + bisect_left(astral, end)) for name, start, end in spans
    ]


def _from_utf16(text: str, offset: int) -> int:
    return offset - sum(match.start() + index < offset for index, match in enumerate(_ASTRAL.finditer(text, 0, offset)))


def _from_single_newlines(text: str, offset: int) -> int:
    return offset + sum(match.start() - index < offset for index, match in enumerate(re.finditer("\r\n", text)))


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").split())  # Label Studio quotes a line break as a backslash and an n


def _locate(text: str, start: int, end: int, quote: str) -> tuple[int, int]:
    """Tools disagree on how to count 𠮷 and CRLF; the words that they quote settle it."""
    if _bare(text[start:end]) == _bare(quote):
        return start, end
    for convert in (_from_utf16, _from_single_newlines):
        moved = convert(text, start), convert(text, end)
        if _bare(text[moved[0] : moved[1]]) == _bare(quote):
            return moved
    raise ValueError(f"the span {start}-{end} quotes “{quote[:20]}”, but the text there is “{text[start:end][:20]}”")


def _items(value: object) -> list[Any]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError("the evidence is not a valid JSON list") from None
    elif isinstance(value, str):
        items = "".join(unicodedata.normalize("NFKC", value).split()).strip(";").split(";")
        matches = [_WRITTEN_SPAN.fullmatch(item) for item in items]
        if not all(matches):
            raise ValueError(f"the evidence “{value[:40]}” is not a list such as behavior:12-30；target:31-35")
        value = [[int(match[2]), int(match[3]), match[1]] for match in matches if match]
    if not isinstance(value, list):
        raise ValueError("the evidence must be a list of spans")
    if len(value) > MAX_SPANS:
        raise ValueError(f"the case has more than {MAX_SPANS:,} spans")
    return value


def _offset(value: object) -> int:
    if match := re.fullmatch(r"(\d{1,9})(?:\.0)?", str(value)):
        return int(match[1])
    raise ValueError(f"a span's start and end must be whole numbers from 0, not “{str(value)[:20]}”")


def _read_item(item: object, text: str, utf16: bool) -> Iterator[Span]:
    quote = None
    if isinstance(item, Mapping):
        start, end = item.get("start", item.get("start_offset")), item.get("end", item.get("end_offset"))
        names, quote = item.get("element") or item.get("labels") or item.get("label"), item.get("text")
    elif isinstance(item, list) and len(item) == 3:
        start, end, names = item
    else:
        raise ValueError(f"“{str(item)[:40]}” is not a span")
    start, end = _offset(start), _offset(end)
    if not 0 <= start < end <= 2 * len(text):
        raise ValueError(f"the span {start}-{end} is empty or outside the text of {len(text)} characters")
    if isinstance(quote, str) and quote:
        start, end = _locate(text, start, end, quote)
    elif utf16:
        start, end = _from_utf16(text, start), _from_utf16(text, end)
    if not start < end <= len(text):
        raise ValueError(f"the span {start}-{end} is empty or outside the text of {len(text)} characters")
    for name in names if isinstance(names, list) and names else [names]:
        if not name:
            raise ValueError(f"the span {start}-{end} names no element")
        if not (element := _ELEMENT_NAMES.get(squeezed(name, "an element"))):
            raise ValueError(f"unknown element “{str(name)[:40]}”; the elements are {', '.join(ELEMENTS)}")
        yield Span(element, start, end)


def parse_spans(value: object, text: str, *, utf16: bool = False) -> tuple[Span, ...]:
    if is_blank(value):
        return ()
    return tuple(dict.fromkeys(span for item in _items(value) for span in _read_item(item, text, utf16)))
