"""Checks an analyst's labels and puts them in their stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.causes import translated
from annotation.formats.labels import MAX_FINE, MAX_MONTHS, MONTHS_OF_KIND, parse_articles, parse_charges
from annotation.formats.records import Labels, PenaltyKind
from annotation.law.seed import load_seed
from predictor.labels import DEATH_MONTHS, ELEMENTS

MAX_SUSPENSION_MONTHS = 60

_NEVER_SUSPENDED = (PenaltyKind.EXEMPTION, PenaltyKind.FINE, PenaltyKind.LIFE, PenaltyKind.DEATH)


def clean_labels(labels: Labels, fact: str) -> Labels:
    for element, start, end in labels.evidence:
        _require_element(element, "evidence")
        if not 0 <= start < end <= len(fact):
            message = _("The span %(start)d–%(end)d does not lie within the fact's %(length)d characters.")
            raise ValidationError({"evidence": message % {"start": start, "end": end, "length": len(fact)}})
    evidence = tuple(sorted(set(labels.evidence)))
    if labels.not_guilty:
        if labels.charges:
            raise ValidationError({"charges": _("A case that is marked not guilty cannot have a charge.")})
        return Labels(not_guilty=True, evidence=evidence)
    try:
        charges, articles = parse_charges(list(labels.charges)), parse_articles(list(labels.articles))
    except ValueError as error:
        raise ValidationError(translated(error)) from error
    if not charges:
        raise ValidationError({"charges": _("Choose a charge, or mark the case not guilty.")})
    articles = articles or tuple(dict.fromkeys(load_seed().charges[charge].articles[0] for charge in charges))
    _check_suspension_and_fine(labels)
    return replace(labels, charges=charges, articles=articles, evidence=evidence, months=_months(labels))


def clean_unstated(elements: Sequence[str], labels: Labels) -> list[str]:
    for element in elements:
        _require_element(element, "unstated")
    return sorted(set(elements) - {span.element for span in labels.evidence})


def amended(labels: Labels, changes: Mapping[str, Any]) -> Labels:
    """`labels` with some fields changed. A kept field gives way where it would contradict a changed one."""
    implied: dict[str, Any] = {}
    if changes.get("not_guilty"):
        labels = Labels(evidence=labels.evidence)
    if changes.get("charges"):
        implied["not_guilty"] = False
        if set(changes["charges"]) != set(labels.charges):
            implied["articles"] = ()
    kind = changes.get("penalty_kind", labels.penalty_kind)
    if not _fits(kind, changes.get("months", labels.months)):
        implied["penalty_kind" if "months" in changes else "months"] = None
    if changes.get("penalty_kind") in MONTHS_OF_KIND or (changes.get("months") or 0) < 0:
        implied["suspension_months"] = None
    return replace(labels, **(implied | dict(changes)))


def _require_element(name: str, field: str) -> None:
    if name not in ELEMENTS:
        raise ValidationError({field: _("“%(name)s” is not one of the four elements.") % {"name": name}})


def _fits(kind: PenaltyKind | None, months: int | None) -> bool:
    if kind is None or months is None:
        return True
    return months == MONTHS_OF_KIND[kind] if kind in MONTHS_OF_KIND else months > 0


def _months(labels: Labels) -> int | None:
    kind, months = labels.penalty_kind, labels.months
    if months is not None and not DEATH_MONTHS <= months <= MAX_MONTHS:
        raise ValidationError({"months": _("A term is between 0 and %(most)d months.") % {"most": MAX_MONTHS}})
    if not _fits(kind, months):
        raise ValidationError({"months": _("This length of term does not fit this kind of penalty.")})
    return MONTHS_OF_KIND.get(kind, months) if kind else months


def _check_suspension_and_fine(labels: Labels) -> None:
    if labels.suspension_months and labels.penalty_kind in _NEVER_SUSPENDED:
        raise ValidationError({"suspension_months": _("This kind of penalty cannot be suspended.")})
    if not 0 <= (labels.suspension_months or 0) <= MAX_SUSPENSION_MONTHS:
        message = _("A suspension is between 0 and %(most)d months.") % {"most": MAX_SUSPENSION_MONTHS}
        raise ValidationError({"suspension_months": message})
    if not 0 <= (labels.fine or 0) <= MAX_FINE:
        raise ValidationError({"fine": _("The fine is negative or too large.")})
