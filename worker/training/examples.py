"""Cases as the predictor takes them, for training and for scoring."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import TYPE_CHECKING

from annotation.cases.chunks import in_chunks
from annotation.cases.labels import as_record, with_labels
from annotation.cases.models import UNSETTLED, Case, Split
from annotation.formats.records import CaseRecord
from predictor.schema import Example, Fact, Prediction

if TYPE_CHECKING:
    from predictor.inference import Predictor


def as_example(
    record: CaseRecord,
    *,
    case_id: int = 0,
    split: str = Split.TEST,
    source: str = "court",
    unstated: Sequence[str] = (),
) -> Example:
    labels = record.labels
    evidence: dict[str, list[list[int]]] = {element: [] for element in unstated}
    for element, start, end in labels.evidence:
        evidence.setdefault(element, []).append([start, end])
    return {
        "id": case_id,
        "text": record.fact,
        "defendant": record.defendant,
        "split": split,
        "source": source,
        "articles": [] if labels.not_guilty else list(labels.articles),
        "charges": [] if labels.not_guilty else list(labels.charges),
        "months": None if labels.not_guilty else labels.months,
        "evidence": {} if labels.not_guilty else evidence,
    }


def is_labelled(example: Example) -> bool:
    return bool(example["articles"] or example["charges"] or example["evidence"]) or example["months"] is not None


def stored_examples(split: Split | None = None) -> Iterator[Example]:
    """Labelled, settled cases, with a case's latest review over the court's labels."""
    cases = with_labels(Case.objects.filter(split=split) if split else Case.objects.all())
    for chunk in in_chunks(cases):
        for case in chunk:
            review = case.state.review
            example = as_example(
                as_record(case),
                case_id=case.pk,
                split=case.split,
                source="review" if review else "court",
                unstated=review.unstated if review else (),
            )
            if is_labelled(example) and case.state.status not in UNSETTLED:
                yield example


def predict_examples(predictor: "Predictor", examples: Iterable[Example]) -> Iterator[tuple[Example, Prediction]]:
    ahead, behind = tee(examples)
    results = predictor.predict_many(Fact(each["text"], each["defendant"]) for each in ahead)
    return zip(behind, (prediction for prediction, _ in results), strict=True)
