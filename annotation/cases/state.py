"""Derives each case's `CaseState` and tags from its court labels, reviews and prediction."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from annotation.cases.inserting import insert
from annotation.cases.models import CaseState, CaseTag, CourtLabels
from annotation.formats.records import Labels
from annotation.law.seed import load_seed
from annotation.predictions.models import LabelDoubt, StoredPrediction, VersionStatus
from annotation.reviews.history import standing
from annotation.reviews.models import Review
from predictor.labels import term_class

_DERIVED = [field.name for field in CaseState._meta.fields if field.name not in {"case", "assignee"}]
_CONTRADICTION_DOUBT = 0.5  # mostly a slip in the article, which matters less than a wrong charge


def lock_states(case_ids: Collection[int]) -> list[int]:
    """Lock the cases for this transaction, in one order so that writers cannot deadlock; gives those that exist."""
    states = CaseState.objects.select_for_update().filter(pk__in=case_ids).order_by("pk")
    return list(states.values_list("pk", flat=True))


def refresh_states(case_ids: Collection[int]) -> None:
    """Call in the transaction that changed a case's labels, reviews or predictions, with the cases locked."""
    courts = {row.pk: row.labels for row in CourtLabels.objects.filter(pk__in=case_ids)}
    histories: dict[int, list[Review]] = defaultdict(list)
    for review in Review.objects.filter(case_id__in=case_ids):
        histories[review.case_id].append(review)
    live = StoredPrediction.objects.filter(case_id__in=case_ids, version__status=VersionStatus.LIVE)
    predictions = {row.case_id: row for row in live}
    if len(predictions) < len(case_ids):
        # Until the live version has reached a case, the case keeps the prediction that it shows.
        shown = CaseState.objects.filter(pk__in=case_ids).values("prediction")
        predictions = {row.case_id: row for row in StoredPrediction.objects.filter(pk__in=shown)} | predictions
    doubts = {row.pk: row for row in LabelDoubt.objects.filter(pk__in=case_ids)}
    CaseTag.objects.filter(case_id__in=case_ids).delete()
    derived = [derive_state(pk, courts.get(pk), histories[pk], predictions.get(pk), doubts.get(pk)) for pk in case_ids]
    states = [state for state, _ in derived]
    CaseState.objects.bulk_create(states, update_conflicts=True, unique_fields=["case"], update_fields=_DERIVED)
    insert([tag for _, tags in derived for tag in tags])


def derive_state(
    case_id: int,
    court: Labels | None,
    history: Sequence[Review] = (),
    prediction: StoredPrediction | None = None,
    label_doubt: LabelDoubt | None = None,
) -> tuple[CaseState, list[CaseTag]]:
    now = standing(history)
    labels = now.review.labels if now.review else court or Labels()
    last_review = now.pending[-1] if now.pending else now.review
    doubt = max(
        label_doubt.strength if label_doubt and label_doubt.revision == len(history) else 0,
        _CONTRADICTION_DOUBT * (now.review is None and _contradicts_catalog(labels)),
    )
    state = CaseState(
        case_id=case_id,
        status=now.status,
        revision=len(history),
        review_id=now.review.pk if now.review else None,
        reviewer_id=last_review.author_id if last_review else None,
        term_class=None if labels.months is None else term_class(labels.months),
        suspect=doubt > 0,
        doubt=doubt,
    )
    tags = dict.fromkeys((*labels.charges, *labels.articles), False)
    if prediction:
        state.prediction_id = prediction.pk
        state.predicted_charge = prediction.charge
        state.confidence = prediction.confidence
        state.priority = prediction.priority
        state.disagrees_with_court = court is not None and _disagrees(prediction, court)
        state.disagrees_with_review = now.review is not None and _disagrees(prediction, labels)
        if not (tags or labels.not_guilty):
            tags = dict.fromkeys((*prediction.chosen("charges"), *prediction.chosen("articles")), True)
        if labels.months is None and not labels.not_guilty:
            state.term_class = prediction.result["term"]["class"]
    return state, [CaseTag(case_id=case_id, tag=tag, predicted=predicted) for tag, predicted in tags.items()]


def _disagrees(prediction: StoredPrediction, labels: Labels) -> bool:
    return labels.not_guilty or (bool(labels.charges) and prediction.charge not in labels.charges)


def _contradicts_catalog(labels: Labels) -> bool:
    known = load_seed().charges
    expected = {article for charge in labels.charges for article in known[charge].articles}
    return bool(expected and labels.articles) and expected.isdisjoint(labels.articles)
