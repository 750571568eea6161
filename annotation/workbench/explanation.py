"""Why the runner-up lost, told through the elements in which the catalog says the two charges differ."""

from dataclasses import dataclass

from annotation.law.catalog import CurrentCatalog, ElementClass
from annotation.law.models import Element
from annotation.law.seed import SeedCharge
from predictor.schema import Prediction

_CLOSE = 0.05  # a runner-up that is likelier than this is worth reading about


@dataclass(frozen=True)
class Difference:
    element: Element
    winner: ElementClass
    loser: ElementClass
    read: ElementClass  # what the model took this element to be
    start: int | None  # of the clause that it read this from
    clause: str

    @property
    def supports_winner(self) -> bool:
        return self.read.key == self.winner.key


@dataclass(frozen=True)
class Contrast:
    winner: SeedCharge
    loser: SeedCharge
    differences: list[Difference]  # empty where the four elements cannot tell the two apart
    close: bool
    both_chosen: bool  # two crimes, or a model that cannot decide between them


def contrast(prediction: Prediction, catalog: CurrentCatalog) -> Contrast | None:
    """The likeliest charge against the next."""
    best, second, *_ = prediction["charges"]
    runner_up = second["label"]
    charges = catalog.seed.charges
    if best["label"] not in charges or runner_up not in charges:
        return None
    ours, theirs = catalog.charge_elements(best["label"]), catalog.charge_elements(runner_up)
    differences = []
    for element in Element:
        if element not in ours or element not in theirs or ours[element] == theirs[element]:
            continue
        found = prediction["elements"][element]
        clause = found["evidence"][0] if found["evidence"] else None
        differences.append(
            Difference(
                element=element,
                winner=catalog.element_class(element, ours[element]),
                loser=catalog.element_class(element, theirs[element]),
                read=catalog.element_class(element, found["label"]),
                start=clause["start"] if clause else None,
                clause=prediction["text"][clause["start"] : clause["end"]] if clause else "",
            )
        )
    close = second["probability"] >= _CLOSE
    return Contrast(charges[best["label"]], charges[runner_up], differences, close, second["chosen"])
