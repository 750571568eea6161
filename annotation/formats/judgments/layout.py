"""Undo page layout, so that a judgment reads the same from Word, HTML and PDF."""

import re
import unicodedata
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
# Many PDFs give the radical ⼈ for the character 人. Unicode maps Kangxi radicals back, but not simplified ones.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), ord("｡"), ord("､"))}
_LOOKALIKES = _RADICALS | str.maketrans(
    "⺟⺠⻄⻅⻆⻉⻋⻓⻔⻘⻚⻛⻜⻝⻢⻣⻥⻦⻨⻩⻬⻮⻰", "母民西见角贝车长门青页风飞食马骨鱼鸟麦黄齐齿龙"
)
_DOT_AS_FULL_STOP = re.compile(r"(?<![\dA-Za-z一二三四五六七八九十])[.．]")

# A speedy trial's judgment is a form, and a case report has headings. In running text their labels stand in 【】.
FINDING_LABELS = "案件事实|基本案情|查明事实"
ALLEGATION_LABELS = "指控事实"
REASONING_LABELS = "判决理由|裁判理由"
VERDICT_LABELS = "判决结果|裁判结果|判决主文"
_OTHER_LABELS = "指控罪名|量刑建议|被告人意见|辩护意见|法律依据|判决依据|权利告知|裁判要旨|典型意义"
_ANY_LABEL = "|".join(
    r"\s{0,3}".join(label)
    for labels in (FINDING_LABELS, ALLEGATION_LABELS, REASONING_LABELS, VERDICT_LABELS, _OTHER_LABELS)
    for label in labels.split("|")
)
_LABEL = re.compile(rf"(?:【|(?<![^\n\t])[ \u3000]{{0,8}})({_ANY_LABEL})(?:】[:：]?| ?[:：]|(?= {{0,8}}[\t\r\n]))")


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
    text = _LABEL.sub(r"【\1】", _INVISIBLE.sub("", text).translate(_LOOKALIKES))
    running = _SPACE.sub(r"\1", "".join(_lines_without_page_numbers(text)))
    if "。" not in running:
        running = _DOT_AS_FULL_STOP.sub("。", running)
    return re.sub(rf"(?<=[^。])(?=【(?:{_ANY_LABEL})】)", "。", running)


def split_judgments(text: str) -> list[str]:
    """The judgments of a file that holds several, each starting at its court's name."""
    titles = [match.start() for match in _NEXT_JUDGMENT.finditer(text)]
    starts = [title for previous, title in pairwise(titles) if re.search(r"如\s*下", text[previous:title])]
    return [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]
