"""Terms in words, and as a chart of the eleven classes."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from annotation.cases.filters import TERM_CLASSES
from annotation.formats.labels import MONTHS_OF_KIND
from annotation.formats.records import Labels, PenaltyKind
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS, TERM_CLASS_COUNT, term_class
from predictor.schema import PenaltyRange

PENALTY_NAMES = {
    PenaltyKind.IMPRISONMENT: gettext_lazy("Fixed-term imprisonment"),
    PenaltyKind.DETENTION: gettext_lazy("Criminal detention"),
    PenaltyKind.CONTROL: gettext_lazy("Public surveillance"),
    PenaltyKind.LIFE: gettext_lazy("Life imprisonment"),
    PenaltyKind.SUSPENDED_DEATH: gettext_lazy("Death, suspended"),
    PenaltyKind.DEATH: gettext_lazy("Death penalty"),
    PenaltyKind.FINE: gettext_lazy("A fine alone"),
    PenaltyKind.EXEMPTION: gettext_lazy("Exempt from punishment"),
}
_TICKS = ("0", "½", "¾", "1", "2", "3", "5", "7", "10", "10+", "∞")
_COLUMN_WIDTH, _BASELINE, _TALLEST = 32, 60, 44


class Column(NamedTuple):
    """One bar, in the chart's own units."""

    name: str
    tick: str
    share: float
    lawful: bool
    x: int
    y: int
    height: int


def months_in_words(months: int) -> str:
    if months < 0:
        return str(PENALTY_NAMES[{LIFE_MONTHS: PenaltyKind.LIFE, DEATH_MONTHS: PenaltyKind.DEATH}[months]])
    if months == 0:
        return _("No custody")
    years, rest = divmod(months, 12)
    in_years = ngettext("%(count)s year", "%(count)s years", years) % {"count": years}
    in_months = ngettext("%(count)s month", "%(count)s months", rest) % {"count": rest}
    if years and rest:
        return _("%(years)s %(months)s") % {"years": in_years, "months": in_months}
    return in_years if years else in_months


def term_in_words(labels: Labels) -> str:
    parts = [str(PENALTY_NAMES[labels.penalty_kind])] if labels.penalty_kind else []
    if labels.months is not None and labels.penalty_kind not in MONTHS_OF_KIND:
        length = months_in_words(labels.months)
        parts = [_("%(kind)s · %(length)s") % {"kind": parts[0], "length": length} if parts else length]
    if labels.suspension_months:
        parts.append(_("suspended for %(length)s") % {"length": months_in_words(labels.suspension_months)})
    if labels.fine:
        parts.append(_("fined ¥%(amount)s") % {"amount": f"{labels.fine:,}"})
    return " · ".join(parts)


def range_in_words(penalty: PenaltyRange) -> str:
    most = months_in_words(
        DEATH_MONTHS if penalty["death"] else LIFE_MONTHS if penalty["life"] else penalty["max_months"]
    ).lower()
    if penalty["min_months"]:
        return _("%(least)s to %(most)s") % {"least": months_in_words(penalty["min_months"]), "most": most}
    return _("at most %(most)s") % {"most": most}


def term_chart(shares: Sequence[float], penalty: PenaltyRange | None) -> list[Column]:
    lawful: set[int] = set()
    if penalty:
        lawful = set(range(term_class(penalty["min_months"]), term_class(penalty["max_months"]) + 1))
        if penalty["life"] or penalty["death"]:
            lawful.add(TERM_CLASS_COUNT - 1)
    columns = []
    for (index, name), tick, share in zip(TERM_CLASSES, _TICKS, shares, strict=True):
        height = round(_TALLEST * share / max(shares)) if share else 0
        columns.append(
            Column(str(name), tick, share, index in lawful, index * _COLUMN_WIDTH, _BASELINE - height, height)
        )
    return columns


def class_shares(terms: Sequence[int]) -> list[float]:
    classes = [term_class(months) for months in terms]
    return [classes.count(index) / len(classes) for index in range(TERM_CLASS_COUNT)]
