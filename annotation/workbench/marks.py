"""Amounts, ages and sentencing factors in a fact, and the legal thresholds to hold them against."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.law.catalog import in_interface_language
from annotation.law.thresholds import Threshold, thresholds_for
from predictor.schema import Quantity
from predictor.text.factors import find_factors
from predictor.text.intervals import ALCOHOL_BOUNDS, MONEY_BOUNDS, WEIGHT_BOUNDS, in_yuan
from predictor.text.quantities import find_quantities

FACTOR_NAMES = {
    "surrender": gettext_lazy("Surrender"),
    "confession": gettext_lazy("Confession"),
    "guilty_plea": gettext_lazy("Guilty plea"),
    "recidivism": gettext_lazy("Recidivism"),
    "prior_conviction": gettext_lazy("Prior conviction"),
    "attempt": gettext_lazy("Attempted offence"),
    "accessory": gettext_lazy("Accessory"),
    "meritorious_service": gettext_lazy("Meritorious service"),
    "restitution": gettext_lazy("Restitution"),
    "forgiveness": gettext_lazy("Victim’s forgiveness"),
    "minor_offender": gettext_lazy("Offender under 18"),
    "slight_injury": gettext_lazy("Slight injury"),
    "minor_injury": gettext_lazy("Minor injury"),
    "minor_injury_2": gettext_lazy("Minor injury, grade 2"),
    "minor_injury_1": gettext_lazy("Minor injury, grade 1"),
    "serious_injury": gettext_lazy("Serious injury"),
    "serious_injury_2": gettext_lazy("Serious injury, grade 2"),
    "serious_injury_1": gettext_lazy("Serious injury, grade 1"),
    "death": gettext_lazy("A death"),
}
_SCALES: dict[str, tuple[Sequence[float], str]] = {
    "money": (MONEY_BOUNDS, "CNY"),
    "weight": (WEIGHT_BOUNDS, "g"),
    "alcohol": (ALCOHOL_BOUNDS, "mg/100ml"),
}


@dataclass(frozen=True)
class Mark:
    """One finding, however often the text repeats it."""

    name: str
    interval: str = ""
    places: list[tuple[int, int]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.interval or self.name


def find_marks(fact: str) -> list[Mark]:
    """Sentencing factors, then quantities, each in text order."""
    marks: dict[str, Mark] = {}
    for factor in find_factors(fact):
        name = str(FACTOR_NAMES[factor.kind])
        if factor.negated:
            name = _("%(factor)s: denied") % {"factor": name}
        marks.setdefault(name, Mark(name)).places.append((factor.start, factor.end))
    for quantity in find_quantities(fact):
        name = fact[quantity["start"] : quantity["end"]]
        mark = Mark(name, _interval(quantity))
        marks.setdefault(f"{name} {mark.interval}", mark).places.append((quantity["start"], quantity["end"]))
    return list(marks.values())


def thresholds(charges: Iterable[str]) -> dict[str, tuple[Threshold, ...]]:
    return {charge: found for charge in charges if (found := thresholds_for(charge))}


def amount_in_words(value: float, unit: str) -> str:
    if unit != "CNY":
        return f"{value:,} {unit}"
    return in_interface_language(f"{value / 10_000:g}万元" if value >= 10_000 else f"{value:g}元", f"¥{value:,}")


def _interval(quantity: Quantity) -> str:
    if quantity["kind"] not in _SCALES:
        return _("under 18") if quantity["minor"] else _("adult")
    bounds, unit = _SCALES[quantity["kind"]]
    index = bisect_right(bounds, in_yuan(quantity) if quantity["kind"] == "money" else quantity["value"])
    if index == 0:
        return _("under %(amount)s") % {"amount": amount_in_words(bounds[0], unit)}
    if index == len(bounds):
        return _("%(amount)s or more") % {"amount": amount_in_words(bounds[-1], unit)}
    return f"{amount_in_words(bounds[index - 1], unit)} – {amount_in_words(bounds[index], unit)}"
