"""Undo page layout, so that a judgment reads the same from Word, HTML and PDF."""

import re
from collections.abc import Iterator
from itertools import pairwise

_MARKED_PAGE = re.compile(r"[-—–－·]+\d{1,4}[-—–－·]+|第\d{1,4}页[,，/]?(?:共\d{1,4}页)?|共\d{1,4}页[,，/]?第\d{1,4}页")
_BARE_PAGE = re.compile(r"(?:PAGE)?(\d{1,4})(?:/\d{1,4})?")
_MIN_PAGE_LENGTH = 150
_MAX_PAGE_TOP_LENGTH = 5000
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\u00ad]")
_SPACE = re.compile(r"(?<=[A-Za-z])( )(?=[A-Za-z])|\s")
_MARKDOWN = re.compile(r"^ {0,3}(?:#{1,6}|>) ")
_COURT = r"[^\s，。；：、,《》]{2,30}法\s*+院"
_TITLE = r"(?:[刑民行]\s*+[事政]\s*+)(?:附\s*+带\s*+民\s*+事\s*+)?[判裁]\s*+[决定]\s*+书"
_NEXT_JUDGMENT = re.compile(rf"^[^\S\n]{{0,60}}{_COURT}\s*+{_TITLE}\s", re.MULTILINE)


def _lines_without_page_numbers(text: str) -> Iterator[str]:
    page = length = 0
    for line in text.splitlines():
        bare = "".join(line.split())
        number = _BARE_PAGE.fullmatch(bare)
        # A number alone on a line is also how a PDF spreads out a date, so it must be the next page's.
        if number and 0 < int(number[1]) - page <= 2 and length >= _MIN_PAGE_LENGTH:
            page, length = int(number[1]), 0
        elif not _MARKED_PAGE.fullmatch(bare):
            length += len(bare)
            yield _MARKDOWN.sub("", line)


def running_text(text: str) -> str:
    """The text without page numbers, line breaks or spaces, except those between Latin words."""
    title = _NEXT_JUDGMENT.search(text, 0, _MAX_PAGE_TOP_LENGTH)
    if title and not re.search("认为|查明|指控", text[: title.start()]):
        text = text[title.start() :]  # a page saved from a web site puts its menus first
    return _SPACE.sub(r"\1", "".join(_lines_without_page_numbers(_INVISIBLE.sub("", text))))


def split_judgments(text: str) -> list[str]:
    """The judgments of a file that holds several, each starting at its court's name."""
    titles = [match.start() for match in _NEXT_JUDGMENT.finditer(text)]
    starts = [title for previous, title in pairwise(titles) if re.search(r"如\s*下", text[previous:title])]
    return [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]
