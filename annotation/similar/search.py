"""Ranks the latest decided cases of a case's plausible charges by their wording.

The pool is bounded, so the cost does not grow with the archive, and there is no index to keep up to date.
"""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q
from django.db.models.functions import Left

from annotation.cases.labels import current_labels, proposed_labels, with_labels
from annotation.cases.models import UNSETTLED, Case, CaseState, CaseTag
from annotation.formats.records import Labels
from annotation.similar.ranking import similarities

POOL_SIZE = 1000
SHOWN = 5
TERMS_FROM = 25
_MOST_CHARGES = 3
_PLAUSIBLE = 0.05
_COMPARED_CHARACTERS = 1000


@dataclass(frozen=True)
class Neighbour:
    case: Case
    similarity: float
    labels: Labels
    labelled_by: str  # "court" or "review"


@dataclass(frozen=True)
class SimilarCases:
    charges: list[str]  # whose cases were compared; empty where nothing suggests a charge
    compared: int
    exhaustive: bool  # False where older cases were left out
    nearest: list[Neighbour]
    term_charge: str | None
    terms: list[int]  # months of the nearest cases whose only charge is `term_charge`, mildest first


def similar_cases(case: Case) -> SimilarCases:
    """Unsettled cases and copies of its own text are never compared."""
    charges = _plausible_charges(case)
    share = POOL_SIZE // max(len(charges), 1)
    found = [_latest_decided(charge, share + 1) for charge in charges] or [_latest_decided(None, share + 1)]
    pool = Case.objects.filter(pk__in={pk for each in found for pk in each[:share]}).exclude(text_key=case.text_key)
    rows = list(pool.order_by("-pk").values_list("pk", "text_key", Left("fact", _COMPARED_CHARACTERS)))
    facts, text_keys = {pk: fact for pk, _, fact in rows}, {pk: key for pk, key, _ in rows}
    scores = dict(zip(facts, similarities(case.fact[:_COMPARED_CHARACTERS], list(facts.values())), strict=True))
    ranked = sorted((pk for pk in scores if scores[pk] > 0), key=lambda pk: (-scores[pk], text_keys[pk]))
    # Co-defendants share a text, and must not fill the few places between them.
    shown = [next(copies) for _, copies in groupby(ranked, text_keys.get)][:SHOWN]

    of_first_charge = set(found[0])
    for_terms = [pk for pk in ranked if pk in of_first_charge][:TERMS_FROM] if charges else []
    loaded = with_labels(Case.objects.defer("document")).in_bulk(shown + for_terms)
    neighbours = {
        pk: Neighbour(each, scores[pk], current_labels(each), "review" if each.state.review else "court")
        for pk, each in loaded.items()
    }
    outcomes = [neighbours[pk].labels for pk in for_terms if pk in neighbours]
    # A combined sentence says little about the term for one of its charges.
    terms = [each.months for each in outcomes if each.months is not None and len(each.charges) == 1]
    return SimilarCases(
        charges=charges,
        compared=len(facts),
        exhaustive=all(len(each) <= share for each in found),
        nearest=[neighbours[pk] for pk in shown if pk in neighbours],
        term_charge=charges[0] if charges else None,
        terms=sorted(terms, key=lambda months: (months < 0, abs(months))),
    )


def _plausible_charges(case: Case) -> list[str]:
    scored = case.state.prediction.result["charges"] if case.state.prediction else []
    likely = [each["label"] for each in scored if each["probability"] >= _PLAUSIBLE]
    return list(dict.fromkeys([*proposed_labels(case).charges, *likely]))[:_MOST_CHARGES]


def _latest_decided(charge: str | None, limit: int) -> list[int]:
    if charge is None:
        labelled = Q(review__isnull=False) | (Q(case__court_labels__isnull=False) & ~Q(case__court_labels__charges=[]))
        states = CaseState.objects.filter(labelled).exclude(status__in=UNSETTLED)
        return list(states.order_by("-pk").values_list("pk", flat=True)[:limit])
    tags = CaseTag.objects.filter(tag=charge, predicted=False).exclude(case__state__status__in=UNSETTLED)
    return list(tags.order_by("-case_id").values_list("case_id", flat=True)[:limit])
