"""Whose labels count for a case. Load cases `with_labels` so that none of this costs a query."""

from dataclasses import replace

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.cases.models import Case
from annotation.formats.records import CaseRecord, Labels, PenaltyKind, Span
from annotation.predictions.models import StoredPrediction
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS


def with_labels(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.select_related("court_labels", "state__review")


def with_everything(cases: QuerySet[Case]) -> QuerySet[Case]:
    return with_labels(cases).select_related("state__prediction", "state__reviewer", "state__assignee")


def case_or_404(pk: int) -> Case:
    """Its reviewer and assignee load on use: most cases have neither, and each join is dear to plan."""
    return get_object_or_404(with_labels(Case.objects.select_related("state__prediction")), pk=pk)


def court_labels(case: Case) -> Labels | None:
    return case.court_labels.labels if hasattr(case, "court_labels") else None


def current_labels(case: Case) -> Labels:
    """The review that counts, else the court's labels. Never a prediction."""
    return case.state.review.labels if case.state.review else court_labels(case) or Labels()


def predicted_labels(prediction: StoredPrediction) -> Labels:
    months = prediction.result["term"]["months"]
    spans = [
        Span(element, span["start"], span["end"])
        for element, found in prediction.result["elements"].items()
        for span in found["evidence"]
    ]
    return Labels(
        charges=prediction.chosen("charges"),
        articles=prediction.chosen("articles"),
        months=months,
        # Months alone do not tell detention from imprisonment.
        penalty_kind={LIFE_MONTHS: PenaltyKind.LIFE, DEATH_MONTHS: PenaltyKind.DEATH}.get(months),
        evidence=tuple(sorted(spans)),
    )


def proposed_labels(case: Case) -> Labels:
    """What accepting a case saves. The model only fills gaps, so one key never puts a guess over a court's label."""
    known = current_labels(case)
    if case.state.review or known.not_guilty or case.state.prediction is None:
        return known
    predicted = predicted_labels(case.state.prediction)
    marked = {span.element for span in known.evidence}
    proposed = replace(known, evidence=known.evidence + tuple(s for s in predicted.evidence if s.element not in marked))
    if known.months is None and known.penalty_kind is None:
        proposed = replace(proposed, months=predicted.months, penalty_kind=predicted.penalty_kind)
    if not known.charges:
        proposed = replace(proposed, charges=predicted.charges, articles=known.articles or predicted.articles)
    return proposed


def as_record(case: Case) -> CaseRecord:
    return CaseRecord(
        fact=case.fact,
        defendant=case.defendant or None,
        labels=current_labels(case),
        criminals=tuple(case.criminals),
        case_number=case.case_number,
        court=case.court,
        decided_on=case.decided_on,
        document=case.document,
        note=case.note,
    )
