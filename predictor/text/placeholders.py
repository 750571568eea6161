"""Decides which stretches of a folded text the model reads as one placeholder instead of as words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from predictor.text.charge_mentions import find_charge_mentions
from predictor.text.folding import Span
from predictor.text.intervals import interval_token
from predictor.text.legal_mentions import find_citations, find_sentences
from predictor.text.names import find_names
from predictor.text.options import TextOptions
from predictor.text.quantities import read_quantities

# Stands in for what a placeholder has taken. Folding removes it from real text.
TAKEN = "\0"

_PART = "(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3}|[×Xx*某]{1,2})"
_DAY = rf"(?:{_PART}[日号])?"
_DATE_OR_TIME = re.compile(
    r"(?=[0-9一二三四五六七八九十×Xx*])"
    rf"(?:(?P<date>(?:(?:19|20)[0-9]{{2}}|[一二][〇零O0九][〇零O0一二三四五六七八九]{{2}}|[×Xx*]{{4}})年(?:{_PART}月份?{_DAY})?"
    rf"|(?<![0-9]){_PART}月(?:份|{_PART}[日号])|(?<![0-9])[0-9]{{1,2}}月"
    r"|(?:19|20)[0-9]{2}[-./][0-9]{1,2}[-./][0-9]{1,2}(?![0-9]))"
    r"|(?<![0-9])[0-9]{1,2}(?:[时点](?:[0-9]{1,2}分(?:[0-9]{1,2}秒)?)?|(?::[0-9]{2}){1,2}(?![0-9]))许?)"
)
_CODE = re.compile(
    r"(?P<count>[0-9]{1,4}(?=余?[次人名支起]))"
    r"|(?P<struck_out>(?:×+|[Xx*]{2,})(?![0-9A-Za-z×*]))"
    r"|(?:[0-9A-Za-z×*]|(?<=[0-9])(?:[.:-]|,(?=[0-9]{3}(?![0-9])))(?=[0-9]))+"
)
# What is left of 某 marks a place, a firm or a rare surname, and a segmenter would glue it to that name.
_SOMEONE_OR_SOMEWHERE = re.compile("某+[甲乙丙丁戊]?")
# One victim or three, one theft or "many": small counts change the charge and the term.
_COUNT_BOUNDS = (2, 3, 5, 10)


class Placeholder(NamedTuple):
    start: int
    end: int
    token: str


def find_placeholders(text: str, defendant: str | None, options: TextOptions) -> tuple[list[Placeholder], str]:
    """The placeholders in text order, and the text with `TAKEN` in their places. Earlier kinds win overlaps."""
    found: list[Placeholder] = []

    def take(placeholders: Iterable[Placeholder]) -> None:
        nonlocal text
        pieces = []
        done = 0
        for placeholder in placeholders:
            if TAKEN not in text[placeholder.start : placeholder.end]:
                pieces += [text[done : placeholder.start], TAKEN * (placeholder.end - placeholder.start)]
                done = placeholder.end
                found.append(placeholder)
        text = "".join(pieces) + text[done:]

    if options.mask_answers:
        take(_all_as("<sentence>", find_sentences(text)))
        take(_all_as("<article>", find_citations(text)))
        take(_all_as("<charge>", find_charge_mentions(text, options.charge_names)))
    take(_quantities(text, options))
    take(Placeholder(*m.span(), "<date>" if m["date"] else "<time>") for m in _DATE_OR_TIME.finditer(text))
    take(_people(text, defendant, options))
    if options.remove_names:
        take(Placeholder(*blank.span(), "<masked>") for blank in _SOMEONE_OR_SOMEWHERE.finditer(text))
    take(_codes(text))
    return sorted(found), text


def _all_as(token: str, spans: Iterable[Span]) -> Iterator[Placeholder]:
    return (Placeholder(*span, token) for span in spans)


def _quantities(text: str, options: TextOptions) -> Iterator[Placeholder]:
    as_written = {"money": not options.money_intervals, "age": not options.age_intervals}
    for quantity in read_quantities(text):
        start, end = quantity["start"], quantity["end"]
        token = text[start:end].replace(" ", "") if as_written.get(quantity["kind"]) else interval_token(quantity)
        yield Placeholder(start, end, token)


def _people(text: str, defendant: str | None, options: TextOptions) -> Iterator[Placeholder]:
    for start, end in find_names(text, defendant):
        if text[start:end] == defendant:
            yield Placeholder(start, end, "<defendant>")
        elif options.remove_names:
            yield Placeholder(start, end, "<name>")


def _codes(text: str) -> Iterator[Placeholder]:
    """Digit strings, struck-out words and Latin words, none of which a segmenter needs to see."""
    for code in _CODE.finditer(text):
        if code["count"]:
            token = f"<count_{bisect_right(_COUNT_BOUNDS, int(code[0])) + 1}>"
        elif code["struck_out"] or code[0] == "*":
            token = "<masked>"
        else:
            token = code[0].lower() if code[0].isalpha() else "<num>"
        yield Placeholder(*code.span(), token)
