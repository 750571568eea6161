"""The plain form of a text that every pattern in this package reads, and the way back to the original."""

import re
from collections.abc import Sequence
from typing import NamedTuple

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "﹐﹔﹕﹒｡､￥＄∕〜✕╳ⅹⅩ○﹡", ",;:.。、¥$/~××××〇*"
)
_WIDE = re.compile("[" + re.escape("".join(map(chr, _PLAIN_FORMS))) + "]")
_GAP = re.compile(r"[\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff\ud800-\udfff]+")
_LINE_BREAK = re.compile(r"[\r\n\x0b\x0c\x85\u2028\u2029]")
_BLANK_LINE = re.compile(r"\n[^\n]*\n")
# A line this long that stops without punctuation was wrapped by a PDF or an editor, and goes on below.
_WRAPPED_LINE_LENGTH = 20


class Span(NamedTuple):
    start: int
    end: int


class Folded(NamedTuple):
    text: str
    positions: Sequence[int]  # where each character stands in the original

    def original(self, start: int, end: int) -> tuple[int, int]:
        return self.positions[start], self.positions[end - 1] + 1


def fold(text: str) -> Folded:
    """Narrow full-width forms and drop spacing, but for the ends of paragraphs and gaps between Latin words."""
    text = _WIDE.sub(lambda wide: chr(_PLAIN_FORMS[ord(wide[0])]), text)
    pieces: list[str] = []
    positions: list[int] = []
    done = line_start = 0
    for gap in _GAP.finditer(text):
        start, end = gap.span()
        pieces.append(text[done:start])
        positions.extend(range(done, start))
        done = end
        ends_paragraph = False
        if _LINE_BREAK.search(gap[0]):
            ends_paragraph = start - line_start < _WRAPPED_LINE_LENGTH or bool(_BLANK_LINE.search(gap[0]))
            line_start = end
        if start == 0 or end == len(text):
            continue
        neighbours = text[start - 1] + text[end]
        if ends_paragraph or (neighbours.isascii() and neighbours.isalnum()):
            pieces.append("\n" if ends_paragraph else " ")
            positions.append(start)
    if not pieces:
        return Folded(text, range(len(text)))
    pieces.append(text[done:])
    positions.extend(range(done, len(text)))
    return Folded("".join(pieces), positions)
