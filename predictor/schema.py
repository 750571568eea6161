"""What goes into the predictor and what comes out. Offsets are code points, end exclusive."""

from typing import NamedTuple, NotRequired, TypedDict


class Fact(NamedTuple):
    text: str
    defendant: str | None = None


class Example(TypedDict):
    """One line of a snapshot's `cases.jsonl`. An empty list or None means "not labelled"."""

    id: int
    text: str
    defendant: str | None
    split: str
    source: str  # "court" or "review"
    articles: list[str]
    charges: list[str]
    months: int | None
    # Element -> [start, end] pairs. A missing element is unknown; an empty list is "not stated".
    evidence: dict[str, list[list[int]]]


class Doubt(NamedTuple):
    """One line of a label check's output."""

    id: int
    doubted_charge: str
    likelier_charge: str
    strength: float  # from 0 to 1


class PenaltyRange(TypedDict):
    min_months: int  # 0 where detention, control or a fine alone is allowed
    max_months: int
    life: bool
    death: bool


class CatalogCharge(TypedDict):
    articles: list[str]  # the main article first
    elements: dict[str, str]  # element -> class key, overrides applied
    penalty: PenaltyRange | None


class Catalog(TypedDict):
    """A snapshot's `catalog.json`."""

    element_classes: dict[str, dict[str, str]]  # element -> class key -> Chinese name
    articles: dict[str, dict[str, str]]  # article -> element -> class key
    charges: dict[str, CatalogCharge]


class ScoredLabel(TypedDict):
    label: str
    probability: float
    chosen: bool


class Evidence(TypedDict):
    start: int
    end: int
    score: float


class ElementPrediction(TypedDict):
    label: str
    probability: float
    evidence: list[Evidence]


class Quantity(TypedDict):
    kind: str
    start: int
    end: int
    value: float
    unit: str
    minor: NotRequired[bool]


class Notice(TypedDict):
    code: str
    message: str


TermPrediction = TypedDict("TermPrediction", {"class": int, "months": int, "probabilities": list[float]})


class Prediction(TypedDict):
    text: str
    defendant: str | None
    articles: list[ScoredLabel]
    charges: list[ScoredLabel]
    term: TermPrediction
    elements: dict[str, ElementPrediction]
    quantities: list[Quantity]
    warnings: list[Notice]
