"""A prediction, laid out for reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, cast

from django.utils.translation import gettext as _

from annotation.cases.models import Case
from annotation.causes import translated
from annotation.law.catalog import CurrentCatalog, ElementClass
from annotation.law.models import Element, StatuteText
from annotation.law.seed import load_seed
from annotation.workbench.explanation import Contrast, contrast
from annotation.workbench.terms import Column, range_in_words, term_chart
from predictor.schema import Notice, Prediction, ScoredLabel

SHOWN = 5


class ReadElement(NamedTuple):
    element: Element
    value: ElementClass
    probability: float
    stated: bool


class Statute(NamedTuple):
    article: str
    text: str  # empty until an admin imports the Criminal Law


@dataclass(frozen=True)
class Opinion:
    charges: list[ScoredLabel]
    articles: list[ScoredLabel]
    months: int
    term_chart: list[Column]
    statutory_range: str  # of the likeliest charge
    elements: list[ReadElement]
    contrast: Contrast | None
    warnings: list[str]  # about the whole prediction
    term_warnings: list[str]


def stored_prediction(case: Case) -> Prediction | None:
    if case.state.prediction is None:
        return None
    return cast(Prediction, case.state.prediction.result | {"text": case.fact, "defendant": case.defendant or None})


def opinion(prediction: Prediction, catalog: CurrentCatalog) -> Opinion:
    best = catalog.seed.charges.get(prediction["charges"][0]["label"])
    penalty = best.penalty if best else None
    elements = []
    for element in Element:
        found = prediction["elements"][element]
        value = catalog.element_class(element, found["label"])
        elements.append(ReadElement(element, value, found["probability"], bool(found["evidence"])))
    return Opinion(
        charges=prediction["charges"][:SHOWN],
        articles=prediction["articles"][:SHOWN],
        months=prediction["term"]["months"],
        term_chart=term_chart(prediction["term"]["probabilities"], penalty),
        statutory_range=range_in_words(penalty) if penalty else "",
        elements=elements,
        contrast=contrast(prediction, catalog),
        warnings=[_warning(each) for each in prediction["warnings"] if not each["code"].startswith("term_")],
        term_warnings=[_warning(each) for each in prediction["warnings"] if each["code"].startswith("term_")],
    )


def statutes(articles: Iterable[str]) -> list[Statute]:
    numbers = [number for number in dict.fromkeys(articles) if number in load_seed().articles]
    texts = dict(StatuteText.objects.filter(pk__in=numbers).values_list("article", "text"))
    return [Statute(number, texts.get(number, "")) for number in numbers]


def _warning(notice: Notice) -> str:
    message = translated(notice["message"])
    if notice["code"] == "out_of_scope":
        return _("%(cause)s Do not trust the prediction.") % {"cause": message}
    return message
