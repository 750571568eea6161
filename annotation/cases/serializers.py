from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.cases.labels import court_labels, current_labels
from annotation.cases.models import LABEL_FIELDS, Case, Split, Status
from annotation.formats.labels import MAX_FINE, MAX_MONTHS
from annotation.formats.limits import MAX_SPANS
from annotation.formats.records import Labels, PenaltyKind, Span
from annotation.law.models import Element
from annotation.predictions.serializers import StoredPredictionSerializer
from predictor.labels import DEATH_MONTHS


class SpanSerializer(serializers.Serializer[Span]):
    element = serializers.ChoiceField(Element.choices)
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=1)


class LabelsSerializer(serializers.Serializer[Any]):
    charges = serializers.ListField(child=serializers.CharField(max_length=200), max_length=50, required=False)
    articles = serializers.ListField(child=serializers.CharField(max_length=50), max_length=50, required=False)
    months = serializers.IntegerField(min_value=DEATH_MONTHS, max_value=MAX_MONTHS, allow_null=True, required=False)
    penalty_kind = serializers.ChoiceField([kind.value for kind in PenaltyKind], allow_null=True, required=False)
    suspension_months = serializers.IntegerField(min_value=0, max_value=MAX_MONTHS, allow_null=True, required=False)
    fine = serializers.IntegerField(min_value=0, max_value=MAX_FINE, allow_null=True, required=False)
    not_guilty = serializers.BooleanField(required=False)
    evidence = serializers.ListField(child=SpanSerializer(), max_length=MAX_SPANS, required=False)


def labels_from(data: Mapping[str, Any], base: Labels) -> Labels:
    """`base` with the fields that a `LabelsSerializer` was given."""
    given = {name: data[name] for name in LABEL_FIELDS if name in data}
    for name in given.keys() & {"charges", "articles"}:
        given[name] = tuple(given[name])
    if "evidence" in given:
        given["evidence"] = tuple(Span(**span) for span in given["evidence"])
    if given.get("penalty_kind"):
        given["penalty_kind"] = PenaltyKind(given["penalty_kind"])
    return replace(base, **given)


class CaseSerializer(serializers.Serializer[Any]):
    """Load the cases `with_everything`."""

    id = serializers.IntegerField()
    text = serializers.CharField(source="fact")
    defendant = serializers.SerializerMethodField()
    criminals = serializers.ListField(child=serializers.CharField(), help_text="Everyone, where there are several.")
    case_number = serializers.CharField(allow_blank=True)
    court = serializers.CharField(allow_blank=True)
    decided_on = serializers.CharField(allow_blank=True)
    note = serializers.CharField(allow_blank=True)
    split = serializers.ChoiceField(Split.choices)
    batch = serializers.IntegerField(source="batch_id")
    status = serializers.ChoiceField(Status.choices, source="state.status")
    revision = serializers.IntegerField(source="state.revision")
    reviewer = serializers.CharField(source="state.reviewer", allow_null=True)
    assignee = serializers.CharField(source="state.assignee", allow_null=True)
    labels = serializers.SerializerMethodField(help_text="The review that counts, else the court's labels.")
    court_labels = serializers.SerializerMethodField()
    prediction = StoredPredictionSerializer(source="state.prediction", allow_null=True)

    def get_defendant(self, case: Case) -> str | None:
        return case.defendant or None

    @extend_schema_field(LabelsSerializer)
    def get_labels(self, case: Case) -> Any:
        return LABELS.to_representation(current_labels(case))

    @extend_schema_field(LabelsSerializer(allow_null=True))
    def get_court_labels(self, case: Case) -> Any:
        labels = court_labels(case)
        return labels and LABELS.to_representation(labels)


class CaseDetailSerializer(CaseSerializer):
    document = serializers.CharField(allow_blank=True, help_text="The whole judgment, if the case came from one.")


# Building a serializer costs more than using one.
LABELS, CASE, CASE_DETAIL = LabelsSerializer(), CaseSerializer(), CaseDetailSerializer()
