"""Totals and circumstances that bear on the term, as one vector."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from predictor.text.factors import FACTOR_KINDS, find_factors
from predictor.text.intervals import ALCOHOL_BOUNDS, MONEY_BOUNDS, WEIGHT_BOUNDS, in_yuan
from predictor.text.quantities import find_quantities

_BOUNDS: dict[str, Sequence[float]] = {"money": MONEY_BOUNDS, "weight": WEIGHT_BOUNDS, "alcohol": ALCOHOL_BOUNDS}
FEATURE_COUNT = sum(2 * len(bounds) + 1 for bounds in _BOUNDS.values()) + 2 * len(FACTOR_KINDS) + 1


def sentencing_features(text: str) -> NDArray[np.float32]:
    quantities = find_quantities(text)
    features: list[float] = []
    for kind, bounds in _BOUNDS.items():
        # Judgments repeat their amounts, so each value counts once.
        values = {in_yuan(q) if kind == "money" else q["value"] for q in quantities if q["kind"] == kind}
        features += [amount >= bound for amount in (max(values, default=0), total(values)) for bound in bounds]
        features.append(math.log1p(len(values)) / 2)
    found = {(factor.kind, factor.negated) for factor in find_factors(text)}
    features += [(kind, negated) in found for kind in FACTOR_KINDS for negated in (False, True)]
    features.append(math.log1p(min(len(text), 5000) / 300))
    return np.array(features, dtype=np.float32)


def total(values: set[float]) -> float:
    """The sum, unless the largest value is about the sum of the others: then it is the stated total."""
    largest = max(values, default=0)
    others = sum(sorted(values)) - largest
    return largest if others <= 1.02 * largest and others >= 0.9 * largest else largest + others
