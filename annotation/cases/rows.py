"""What the case list shows of each case."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.accounts.models import User
from annotation.cases.filters import TERM_CLASSES
from annotation.cases.labels import current_labels, with_everything
from annotation.cases.models import Case, Status

_EXCERPT_LENGTH = 120
_BEFORE_MATCH = 18  # few enough that the match is on the first line
_TONES: dict[str, str] = {
    Status.AWAITING_SECOND: "info",
    Status.DISPUTED: "danger",
    Status.FLAGGED: "warning",
    Status.REVIEWED: "success",
}


@dataclass(frozen=True, slots=True)
class Row:
    """Ready to print, because a template takes far longer than Python to look things up."""

    number: int
    tick_label: str
    name: str
    excerpt: SafeString
    has_labels: bool  # the labels are never those of a review that awaits its second
    not_guilty: bool
    charges: str
    articles: tuple[str, ...]
    suspect: bool
    predicted_charges: str
    confidence: float | None
    differs: bool
    term: str
    term_is_predicted: bool
    status: str
    tone: str
    reviewer: User | None  # of the review that counts
    assignee: User | None  # while the case waits for her


def load_rows(case_ids: Sequence[int], query: str) -> list[Row]:
    terms = {number: str(name) for number, name in TERM_CLASSES}
    statuses = {status.value: str(status.label) for status in Status}
    tick_label = _("Tick case %(number)s")

    def row(case: Case) -> Row:
        state, labels = case.state, current_labels(case)
        return Row(
            number=case.pk,
            tick_label=tick_label % {"number": case.pk},
            name=f"{case.defendant} {case.case_number}",
            excerpt=excerpt(case.fact, query),
            has_labels=bool(labels.charges or labels.articles or labels.not_guilty),
            not_guilty=labels.not_guilty,
            charges="；".join(labels.charges),
            articles=labels.articles,
            suspect=state.suspect,
            predicted_charges="；".join(state.prediction.chosen("charges")) if state.prediction else "",
            confidence=state.confidence,
            differs=state.disagrees_with_review if state.review else state.disagrees_with_court,
            term="–" if state.term_class is None else terms[state.term_class],
            term_is_predicted=state.term_class is not None and labels.months is None,
            status=statuses[state.status],
            tone=_TONES.get(state.status, "neutral"),
            reviewer=state.reviewer if state.review else None,
            assignee=state.assignee if state.status == Status.UNREVIEWED else None,
        )

    cases = with_everything(Case.objects.defer("document")).in_bulk(case_ids)
    return [row(cases[pk]) for pk in case_ids if pk in cases]


def excerpt(fact: str, query: str) -> SafeString:
    """The fact's start, or the text around the first match, with every match in it marked."""
    start = max(fact.find(query) - _BEFORE_MATCH, 0)
    end = start + len(query) + _EXCERPT_LENGTH
    between_matches = fact[start:end].split(query) if query else [fact[:end]]
    marked = f"<mark>{escape(query)}</mark>".join(map(escape, between_matches))
    return SafeString(f"{'…' if start else ''}{marked}{'…' if end < len(fact) else ''}")
