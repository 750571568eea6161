"""The one set of filters behind the case list, the queue, bulk actions, exports and the API."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import django_filters as filters
from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import EMPTY_VALUES
from django.db.models import F, QuerySet, Sum
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.cases import search
from annotation.cases.models import Batch, CaseState, CaseTag, Split, Status
from annotation.causes import translated
from annotation.formats.labels import parse_articles, parse_charges

States = QuerySet[CaseState]

TERM_CLASSES = list(
    enumerate(
        [
            _("No custody"),
            _("Up to 6 months"),
            _("6–9 months"),
            _("9–12 months"),
            _("1–2 years"),
            _("2–3 years"),
            _("3–5 years"),
            _("5–7 years"),
            _("7–10 years"),
            _("Over 10 years"),
            _("Life or death"),
        ]
    )
)
_ORDERS: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "id": (_("Oldest first"), ("pk",)),
    "-id": (_("Newest first"), ("-pk",)),
    "-priority": (_("Most to teach first"), ("-priority", "pk")),
    "confidence": (_("Least confident first"), (F("confidence").asc(nulls_last=True), "pk")),
    "-confidence": (_("Most confident first"), (F("confidence").desc(nulls_last=True), "-pk")),
    "term": (_("Shortest term first"), (F("term_class").asc(nulls_last=True), "pk")),
    "-term": (_("Longest term first"), (F("term_class").desc(nulls_last=True), "-pk")),
}


class _LabelField(forms.CharField):
    """Takes a label in any spelling that an import takes."""

    def __init__(self, *, parse: Callable[[str], tuple[str, ...]], **options: Any) -> None:
        super().__init__(max_length=200, **options)
        self.parse = parse

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return self.parse(text) if text else ()
        except ValueError as error:
            raise ValidationError(translated(error)) from error


class _LabelFilter(filters.CharFilter):
    field_class = _LabelField

    def filter(self, qs: States, value: tuple[str, ...]) -> States:
        for tag in value or ():
            qs = qs.filter(pk__in=CaseTag.objects.filter(tag=tag).values("case_id"))
        return qs


@dataclass(frozen=True)
class _EveryCase:
    """Takes their number from the batches, since counting rows grows with the archive."""

    ids: Any

    def __len__(self) -> int:
        return int(Batch.objects.aggregate(cases=Sum("size", default=0))["cases"])

    def __getitem__(self, page: slice) -> list[int]:
        return list(self.ids[page])


class CaseFilter(filters.FilterSet):
    base_filters: dict[str, filters.Filter]  # collected by the base class

    q = filters.CharFilter(label=_("Search"), method="search_facts", max_length=200)
    charge = _LabelFilter(label=_("Charge"), parse=parse_charges)
    article = _LabelFilter(label=_("Article"), parse=parse_articles)
    predicted_charge = filters.CharFilter(label=_("Predicted charge"), max_length=100)
    term = filters.ChoiceFilter("term_class", label=_("Term"), choices=TERM_CLASSES)
    status = filters.ChoiceFilter(label=_("Status"), choices=Status.choices)
    min_confidence = filters.NumberFilter("confidence", "gte", label=_("Confidence from"), min_value=0, max_value=1)
    max_confidence = filters.NumberFilter("confidence", "lte", label=_("Confidence to"), min_value=0, max_value=1)
    reviewer = filters.ModelChoiceFilter(label=_("Reviewed by"), queryset=User.objects.order_by("username"))
    assignee = filters.ModelChoiceFilter(label=_("Assigned to"), queryset=User.objects.order_by("username"))
    batch = filters.ModelChoiceFilter("case__batch", label=_("Import batch"), queryset=Batch.objects.order_by("-pk"))
    split = filters.ChoiceFilter("case__split", label=_("Split"), choices=Split.choices)
    conflict = filters.ChoiceFilter(
        label=_("Disagreement"),
        method="with_conflict",
        choices=[
            ("court", _("Model disagrees with the court")),
            ("analyst", _("Model disagrees with the analyst")),
            ("suspect", _("The label looks wrong")),
        ],
    )
    sort = filters.ChoiceFilter(
        label=_("Order"), method="in_order", choices=[(key, label) for key, (label, _order) in _ORDERS.items()]
    )

    def __init__(self, *args: Any, only: Collection[str] | None = None, **options: Any) -> None:
        if only is not None:
            self.base_filters = {name: each for name, each in self.base_filters.items() if name in only}
        super().__init__(*args, **options)

    def ordered_ids(self) -> Any:
        """What a paginator needs of a valid filter: the ids, to count and to slice."""
        used = {name: value for name, value in self.form.cleaned_data.items() if value not in EMPTY_VALUES}
        if used.keys() == {"q"}:
            return search.Matches(used["q"])
        ids = (self.qs if self.qs.ordered else self.qs.order_by("pk")).values_list("pk", flat=True)
        return _EveryCase(ids) if used.keys() <= {"sort"} else ids

    def search_facts(self, states: States, name: str, query: str) -> States:
        return states.filter(search.containing(query))

    def with_conflict(self, states: States, name: str, party: str) -> States:
        if party == "suspect":
            return states.filter(suspect=True).order_by("-doubt", "pk")
        return states.filter(**{"disagrees_with_court" if party == "court" else "disagrees_with_review": True})

    def in_order(self, states: States, name: str, key: str) -> States:
        return states.order_by(*_ORDERS[key][1])


def valid_filter(parameters: QueryDict) -> CaseFilter:
    """A bad filter is an error: ignoring it would widen a bulk action to cases that nobody chose."""
    # Building and checking every field takes longer than most of the queries do.
    chosen = CaseFilter(parameters, CaseState.objects.all(), only=parameters.keys())
    if not chosen.is_valid():
        raise ValidationError(chosen.errors.as_data())
    return chosen


def select_cases(parameters: QueryDict) -> States:
    states: States = valid_filter(parameters).qs
    return states
