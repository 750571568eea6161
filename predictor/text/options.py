"""The choices that decide which tokens a text gives. A model keeps the ones it was trained with."""

from dataclasses import dataclass
from typing import get_args

from predictor.text.clauses import Unit
from predictor.text.segmenters import Segmenter


@dataclass(frozen=True)
class TextOptions:
    segmenter: Segmenter = "thulac"
    unit: Unit = "clause"
    remove_names: bool = True
    money_intervals: bool = True
    age_intervals: bool = True
    mask_answers: bool = True
    charge_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field, allowed in (("segmenter", get_args(Segmenter)), ("unit", get_args(Unit))):
            if getattr(self, field) not in allowed:
                raise ValueError(f"Unknown {field} {getattr(self, field)!r}: choose {' or '.join(allowed)}.")
        # JSON gives the names back as a list.
        object.__setattr__(self, "charge_names", tuple(self.charge_names))
