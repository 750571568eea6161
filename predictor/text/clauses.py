"""Where clauses and sentences begin and end."""

import re
from typing import Literal

from predictor.text.folding import fold

Unit = Literal["clause", "sentence"]

# Inside 12,345 and 21:30 the mark belongs to the number, and inside (女,15岁) to the aside.
_OUTSIDE_NUMBER = r"(?<!\d.)|(?<=,)(?!\d{3}(?!\d))|(?<=:)(?!\d)"
_OUTSIDE_ASIDE = r"(?![^()。;\n]{1,25}+(?<!\d)\))"
_CLAUSE_MARK = rf"[。!?;\n,:](?:(?<![,:])|(?:{_OUTSIDE_NUMBER}){_OUTSIDE_ASIDE})"
_SENTENCE_MARK = r"[。!?\n]"
# A quote or bracket that closes right after the mark goes with it.
_BREAKS = {
    unit: re.compile(rf"(?:{mark})[。!?;,:\n”’」』)]*")
    for unit, mark in (("clause", _CLAUSE_MARK), ("sentence", _SENTENCE_MARK))
}


def clause_spans(folded_text: str, unit: Unit = "clause") -> list[tuple[int, int]]:
    """The stretches between closing marks, in a folded text."""
    spans = []
    start = 0
    for mark in _BREAKS[unit].finditer(folded_text):
        if mark.start() > start:
            spans.append((start, mark.start()))
        start = mark.end()
    if start < len(folded_text):
        spans.append((start, len(folded_text)))
    return spans


def split_clauses(text: str) -> list[tuple[int, int]]:
    """Each clause's offsets, without spacing or closing punctuation."""
    folded = fold(text)
    return [folded.original(start, end) for start, end in clause_spans(folded.text)]
