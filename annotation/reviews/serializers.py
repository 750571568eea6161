from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.cases.models import Status
from annotation.cases.serializers import LABELS, LabelsSerializer
from annotation.law.models import Element
from annotation.reviews.models import Review, ReviewKind
from annotation.similar.search import Neighbour, SimilarCases

MAX_COMMENT_LENGTH = 2000


class _BasedSerializer(serializers.Serializer[Any]):
    base_revision = serializers.IntegerField(
        min_value=0, help_text="The case's `revision` when you read it. If it has changed since, the reply is 409."
    )


class NewReviewSerializer(LabelsSerializer, _BasedSerializer):
    """Label fields that are left out keep the case's current labels. Articles follow changed charges."""

    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH, allow_blank=True, required=False)
    unstated = serializers.ListField(
        child=serializers.ChoiceField(Element.choices),
        max_length=len(Element),
        required=False,
        help_text="Elements of which the text says nothing. Any other element without evidence counts as unknown.",
    )


class FlagSerializer(_BasedSerializer):
    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH)


class RevertSerializer(_BasedSerializer):
    revision = serializers.IntegerField(min_value=0, help_text="The revision to return to; 0 is before any review.")


class HistoryEntrySerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    kind = serializers.ChoiceField(ReviewKind.choices)
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    labels = serializers.SerializerMethodField(help_text="Null for a flag or a revert.")
    unstated = serializers.ListField(child=serializers.ChoiceField(Element.choices))
    comment = serializers.CharField(allow_blank=True)
    restores = serializers.IntegerField(allow_null=True, help_text="The revision that a revert returned to.")

    @extend_schema_field(LabelsSerializer(allow_null=True))
    def get_labels(self, entry: Review) -> Any:
        return LABELS.to_representation(entry.labels) if entry.has_labels else None


class StaleSerializer(serializers.Serializer[Any]):
    """The case as it is now. A blind first review is left out of the history."""

    detail = serializers.CharField()
    revision = serializers.IntegerField()
    status = serializers.ChoiceField(Status.choices)
    labels = LabelsSerializer()
    history = HistoryEntrySerializer(many=True)


class ClaimSerializer(serializers.Serializer[Any]):
    held_by = serializers.CharField(allow_null=True, help_text="Who holds the case instead of you, if anybody.")


class NeighbourSerializer(serializers.Serializer[Neighbour]):
    id = serializers.IntegerField(source="case.pk")
    text = serializers.CharField(source="case.fact")
    similarity = serializers.FloatField(help_text="Of wording, from 0 to 1.")
    labels = LabelsSerializer()
    labelled_by = serializers.CharField(help_text="`court` or `review`.")


class SimilarCasesSerializer(serializers.Serializer[SimilarCases]):
    charges = serializers.ListField(child=serializers.CharField(), help_text="Cases of these charges were compared.")
    compared = serializers.IntegerField()
    exhaustive = serializers.BooleanField(help_text="False where older cases of these charges were left out.")
    nearest = NeighbourSerializer(many=True)
    term_charge = serializers.CharField(allow_null=True)
    terms = serializers.ListField(
        child=serializers.IntegerField(), help_text="Months in the nearest cases of `term_charge`, mildest first."
    )
