"""Splits a user's copy of the Criminal Law into its articles."""

import re
from typing import NamedTuple

import cn2an

from annotation.law.seed import article_order, load_seed

_NUMERAL = "[一二三四五六七八九十百千零〇0-9０-９]{1,7}"
_LABEL = re.compile(f"第({_NUMERAL})条(?:之([一二三四五六七八九]))?")
# What follows an article's label when a wrapped line merely begins by citing it.
_CITATION = re.compile(f"[、，。；]|的|至|和|或者|以及|规定|所列|之罪|之[一二三四五六七八九]|第{_NUMERAL}款")
_HEADING = re.compile(f"第{_NUMERAL}[编章节][^，。；：]*|附则|附件[一二]?[：:]?|[①②③].*")
_PAGE_FURNITURE = re.compile(r"[\d/—–－-]+|第\d+页[/，,]?(?:共\d+页)?|中华人民共和国刑法")
_CAPTION = re.compile("^【[^】]*】")
# The law has no Latin words, so all spacing is layout; the rest are Markdown's marks.
_LAYOUT = re.compile(r"[\s\u200b\ufeff#*_>]+")

# Other laws, and the Criminal Law of 1979, give these numbers to other subjects.
_LANDMARKS = {"133": "交通", "232": "杀人", "264": "盗窃"}


class _Article(NamedTuple):
    number: str
    lines: list[str]


def parse_statute(text: str) -> dict[str, str]:
    """Article number -> text, one paragraph a line, from the whole law or an excerpt of it.

    Raises ValueError for a text that is not the Criminal Law.
    """
    lines = [_LAYOUT.sub("", line).removeprefix("-") for line in text.splitlines()]
    runs = _numbered_runs([line for line in lines if line and not _PAGE_FURNITURE.fullmatch(line)])
    # A table of contents or an appended decision numbers its own articles; the law is the longest run.
    longest = max(runs, key=lambda run: sum(len(line) for article in run for line in article.lines))
    articles = {article.number: body for article in longest if (body := _paragraphs(article.lines))}
    _require_criminal_law(articles)
    return articles


def _numbered_runs(lines: list[str]) -> list[list[_Article]]:
    runs: list[list[_Article]] = [[]]
    body: list[str] | None = None  # None before the first article and after a heading
    for index, line in enumerate(lines):
        at_break = not body or body[-1].endswith(("。", "）", ")", "】"))
        number, rest = _split_label(line)
        following = rest or "".join(lines[index + 1 : index + 2])
        previous = runs[-1][-1].number if runs[-1] else "0"
        if number and not _CITATION.match(following) and _opens_article(number, previous, at_break=at_break):
            if number == "1":
                runs.append([])
            body = [rest] if rest else []
            runs[-1].append(_Article(number, body))
        elif at_break and _HEADING.fullmatch(line):
            body = None
        elif body is not None:
            body.append(line)
    return runs


def _split_label(line: str) -> tuple[str | None, str]:
    label = _LABEL.match(line)
    if label is None:
        return None, line
    try:
        number = "-".join(str(int(cn2an.cn2an(part, "smart"))) for part in label.groups() if part)
    except ValueError:
        raise ValueError(f"The article number in {label[0]} cannot be read.") from None
    return number, line[label.end() :].lstrip("：:")


def _opens_article(number: str, previous: str, *, at_break: bool) -> bool:
    """Numbers restart at 1 or go up, and skip ahead only where a sentence has ended."""
    order, last = article_order(number), article_order(previous)
    is_next = order in (last + 1, last - last % 100 + 100)
    return number == "1" or is_next or (at_break and order > last)


def _paragraphs(lines: list[str]) -> str:
    """Undoes the line wrapping of a PDF: a paragraph ends only at a full stop or before a list item."""
    pieces = []
    for previous, line in zip(["", *lines], lines, strict=False):
        is_new = previous.endswith("。") or (previous.endswith(("：", "；")) and line.startswith(("（", "(")))
        pieces.append(f"\n{line}" if is_new else line)
    return _CAPTION.sub("", "".join(pieces))


def _require_criminal_law(articles: dict[str, str]) -> None:
    if not articles:
        raise ValueError("No articles were found: each must start a line with its number, such as 第二百六十四条.")
    for number, word in _LANDMARKS.items():
        if word not in articles.get(number, word):
            raise ValueError(f"This is not the Criminal Law of 1997: its article {number} does not mention {word}.")
    special_part = [body for number, body in articles.items() if number in load_seed().articles]
    penal = sum("有期徒刑" in body or "拘役" in body for body in special_part)
    if not special_part or penal * 2 < len(special_part):
        raise ValueError("This is not the Criminal Law: its articles 102 to 451 are missing or set no penalties.")
