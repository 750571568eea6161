"""Criminal Law articles: reading citations, and telling 133 from 133-1."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from annotation.formats.numerals import NUMERAL, parse_number
from annotation.law.seed import load_seed

_LAST_GENERAL_ARTICLE = 101
_NUMBER = f"{NUMERAL}{{1,8}}+"
_SUFFIX = r"之[一二三四五六七八九1-9]"
_TITLE = r"《[^《》]{1,150}(?:《[^《》]{1,60}》[^《》]{0,80})?》"
_CITATION = re.compile(
    rf"(?P<title>{_TITLE}|(?:刑法|(?<![该同本])法|法典|[通规]则|条例|解释|意见)(?=[>〉”]?第))"
    rf"|(?P<numbers>{_NUMBER}(?:、第?{_NUMBER}){{0,20}})条(?P<suffix>{_SUFFIX})?"
)
_CRIMINAL_LAW = re.compile(r"《?(?:中华?人民共和国)?刑法(?:\([^()]*\))?》?")
_CLAUSE = re.compile(rf"第?\(?{_NUMBER}\)?(?:、第?\(?{_NUMBER}\)?){{0,9}}[款项]")
_BARE_ARTICLE = re.compile(rf"(?:§|art(?:icle|\.)?)?第?({_NUMBER})(?:\.0)?条?(?:[-_之–—]({_NUMBER}))?条?", re.I)
_SEPARATOR = re.compile(r"[\s、,;|/\[\]'\"。和及]+")


def _name(number: str, suffix: str | None) -> str:
    base = int(parse_number(number))
    return f"{base}-{parse_number(suffix.removeprefix('之'))}" if suffix else str(base)


def cited_articles(text: str) -> Iterator[str]:
    """The Criminal Law's articles in running text that may cite other laws too."""
    in_criminal_law = True
    for match in _CITATION.finditer("".join(unicodedata.normalize("NFKC", text).split())):
        if match["title"]:
            in_criminal_law = bool(_CRIMINAL_LAW.fullmatch(match["title"]))
        elif in_criminal_law:
            *others, last = match["numbers"].replace("第", "").split("、")
            yield from (_name(number, None) for number in others)
            yield _name(last, match["suffix"])


def _listed_articles(text: str) -> Iterator[str]:
    text = re.sub(r"(?i)(art(?:icle|\.)?|第|§) | (?=[条之])", r"\1", text)
    for item in _SEPARATOR.split(_CRIMINAL_LAW.sub(" ", _CLAUSE.sub(" ", text))):
        if match := _BARE_ARTICLE.fullmatch(item):
            yield _name(*match.groups())
        elif "条" in item and (cited := list(cited_articles(item))):
            yield from cited
        elif item:
            raise ValueError(f"unknown article “{item[:40]}”")


def split_articles(text: str) -> list[str]:
    """The articles in a list. Those of the general part and of other laws are not labels, and are left out."""
    known = load_seed().articles
    if text in known:
        return [text]
    text = unicodedata.normalize("NFKC", text)
    cites_by_title = "条" in text and ("《" in text or "法第" in text)
    articles = []
    for article in cited_articles(text) if cites_by_title else _listed_articles(text):
        if article in known:
            articles.append(article)
        elif not 1 <= int(article.partition("-")[0]) <= _LAST_GENERAL_ARTICLE:
            raise ValueError(f"unknown article “{article}”")
    return articles


def restore_suffixes(articles: Iterable[str], charges: Iterable[str]) -> tuple[str, ...]:
    """CAIL2018 drops every 之一, so that 133 with 危险驾驶 means 133-1."""
    given = tuple(articles)
    of_charges = [article for charge in charges for article in load_seed().charges[charge].articles]
    restored: list[str] = []
    for article in given:
        meant = [other for other in of_charges if other.partition("-")[0] == article]
        spelled_out = any(other != article and other in given for other in meant)
        restored += meant if meant and not spelled_out else [article]
    return tuple(dict.fromkeys(restored))
