"""What the case list shows of each case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.cases.filters import TERM_CLASSES
from annotation.cases.labels import current_labels, with_everything
from annotation.cases.models import Case, Status
from annotation.formats.records import Labels

_EXCERPT_LENGTH = 120
_BEFORE_MATCH = 18  # few enough that the match is on the first line
_TONES = {
    Status.AWAITING_SECOND: "info",
    Status.DISPUTED: "danger",
    Status.FLAGGED: "warning",
    Status.REVIEWED: "success",
}


class Piece(NamedTuple):
    text: str
    matches: bool


@dataclass(frozen=True)
class Row:
    case: Case
    excerpt: list[Piece]
    labels: Labels  # never those of a review that awaits its second

    @property
    def has_labels(self) -> bool:
        return bool(self.labels.charges or self.labels.articles or self.labels.not_guilty)

    @property
    def predicted_charges(self) -> tuple[str, ...]:
        prediction = self.case.state.prediction
        return prediction.chosen("charges") if prediction else ()

    @property
    def term(self) -> str:
        term_class = self.case.state.term_class
        return "" if term_class is None else str(TERM_CLASSES[term_class][1])

    @property
    def tone(self) -> str:
        return _TONES.get(Status(self.case.state.status), "neutral")


def load_rows(case_ids: Sequence[int], query: str) -> list[Row]:
    cases = with_everything(Case.objects.defer("document")).in_bulk(case_ids)
    return [Row(case, excerpt(case.fact, query), current_labels(case)) for pk in case_ids if (case := cases.get(pk))]


def excerpt(fact: str, query: str) -> list[Piece]:
    """The fact's start, or the text around the first match, with every match in it marked."""
    start = max(fact.find(query) - _BEFORE_MATCH, 0)
    end = start + len(query) + _EXCERPT_LENGTH
    first, *others = fact[start:end].split(query) if query else [fact[:end]]
    pieces = [Piece("…" if start else "", False), Piece(first, False)]
    for text in others:
        pieces += [Piece(query, True), Piece(text, False)]
    pieces.append(Piece("…" if end < len(fact) else "", False))
    return [piece for piece in pieces if piece.text]
