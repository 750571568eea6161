"""Cuts a fact into runs for pages that show highlights without editing them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from annotation.formats.records import Span
from annotation.law.models import Element
from predictor.schema import Prediction


class Run(NamedTuple):
    text: str
    elements: list[Element]  # outermost first: behavior, usually the longest, keeps its line nearest the text
    starting: list[Element]


def runs(fact: str, spans: Iterable[Span]) -> list[Run]:
    spans = list(spans)
    cuts = sorted({0, len(fact), *(span.start for span in spans), *(span.end for span in spans)})
    found: list[Run] = []
    for start, end in pairwise(cuts):
        covering = {span.element for span in spans if span.start <= start < span.end}
        elements = [element for element in reversed(Element) if element in covering]
        # A highlight that goes on after a mere comma is not named again.
        recent = found[-2:] if found and len(found[-1].text) == 1 else found[-1:]
        starting = [
            element for element in Element if element in covering and all(element not in r.elements for r in recent)
        ]
        found.append(Run(fact[start:end], elements, starting))
    return found


def predicted_spans(prediction: Prediction) -> list[Span]:
    return [
        Span(element, each["start"], each["end"])
        for element, found in prediction["elements"].items()
        for each in found["evidence"]
    ]
