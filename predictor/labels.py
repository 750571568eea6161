"""The label spaces that every floor shares."""

from bisect import bisect_left
from typing import Final

ELEMENTS: Final = ("criminal", "target", "intentionality", "behavior")
SPLITS: Final = ("train", "valid", "test")

# CAIL2018's codes for terms that are not a number of months.
LIFE_MONTHS: Final = -1
DEATH_MONTHS: Final = -2

# Inclusive upper bounds of classes 0 to 8. Class 9 is longer still; class 10 is life or death.
TERM_CLASS_BOUNDS: Final = (0, 6, 9, 12, 24, 36, 60, 84, 120)
TERM_CLASS_COUNT: Final = len(TERM_CLASS_BOUNDS) + 2


def term_class(months: int) -> int:
    return TERM_CLASS_COUNT - 1 if months < 0 else bisect_left(TERM_CLASS_BOUNDS, months)
