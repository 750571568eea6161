"""What the review page's script is given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.urls import reverse

from annotation.accounts.models import User
from annotation.cases.labels import court_labels, predicted_labels, proposed_labels
from annotation.cases.models import Case
from annotation.cases.serializers import LABELS
from annotation.formats.labels import MONTHS_OF_KIND
from annotation.formats.records import Labels
from annotation.law.catalog import in_interface_language
from annotation.law.models import Element
from annotation.law.seed import load_seed
from annotation.reviews.history import Standing, own_first_review
from annotation.workbench.marks import Mark
from annotation.workbench.opinion import SHOWN
from annotation.workbench.terms import PENALTY_NAMES
from predictor.text.clauses import split_clauses


def starting_labels(case: Case, now: Standing, user: User) -> Labels:
    """What the accept key saves if she changes nothing."""
    if own := own_first_review(now, user):
        return own.labels
    proposed = proposed_labels(case)
    if len(now.pending) == 2:
        # No single key may settle a dispute.
        return replace(proposed, charges=(), articles=(), not_guilty=False)
    return proposed


def case_data(case: Case, now: Standing, user: User, marks: Sequence[Mark], revision: int) -> dict[str, Any]:
    prediction = case.state.prediction
    saved = own_first_review(now, user) or now.review
    return {
        "id": case.pk,
        "revision": revision,
        "draftKey": f"draft:{user.pk}:{case.pk}:{case.text_key[:8]}",
        "url": reverse("case", args=[case.pk]),
        "api": reverse("api-case-reviews", args=[case.pk]).removesuffix("reviews/"),
        "similarUrl": reverse("case-similar", args=[case.pk]),
        "fact": case.fact,
        "clauses": split_clauses(case.fact),
        "marks": [{"start": start, "end": end, "title": mark.title} for mark in marks for start, end in mark.places],
        "start": _json(starting_labels(case, now, user)),
        "unstated": saved.unstated if saved else [],
        "sources": {
            "saved": _json(saved.labels if saved else None),
            "court": _json(court_labels(case)),
            "model": _json(predicted_labels(prediction) if prediction else None),
        },
        "disputed": [_json(each.labels) for each in now.pending] if len(now.pending) == 2 else [],
        "candidates": [each["label"] for each in prediction.result["charges"][:SHOWN]] if prediction else [],
        "likelyArticles": [each["label"] for each in prediction.result["articles"]] if prediction else [],
    }


def page_data(user: User) -> dict[str, Any]:
    """The part that stays while she moves from case to case."""
    return {
        "user": user.pk,
        "queueUrl": reverse("queue"),
        "progressUrl": reverse("queue-progress"),
        "lawUrl": reverse("case-law"),
        "loginUrl": reverse("login"),
        "elements": {element.value: str(element.label) for element in Element},
        "penalties": {
            kind: {"name": str(name), "months": MONTHS_OF_KIND.get(kind)} for kind, name in PENALTY_NAMES.items()
        },
        "articles": list(load_seed().articles),
        "charges": [
            {
                "name": charge.name,
                "english": in_interface_language("", charge.name_en),
                "initials": charge.initials,
                "articles": charge.articles,
                "official": charge.status == "official",
                "successors": charge.successors,
            }
            for charge in load_seed().charges.values()
        ],
    }


def _json(labels: Labels | None) -> dict[str, Any] | None:
    return None if labels is None else LABELS.to_representation(labels)
