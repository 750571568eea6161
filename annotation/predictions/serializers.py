"""The shape of a prediction in the API's schema. The values come from the predictor as plain data."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import resolve_type_hint
from rest_framework import serializers

from annotation.formats.limits import MAX_DOCUMENT_LENGTH, MAX_NAME_LENGTH
from annotation.predictions.models import StoredPrediction
from predictor.schema import Prediction

MAX_BATCH = 500


class PredictionSerializer(serializers.Serializer[Any]):
    def to_representation(self, instance: Any) -> Any:
        return instance


class StoredPredictionSerializer(serializers.Serializer[StoredPrediction]):
    def to_representation(self, instance: StoredPrediction) -> Any:
        return {"version": instance.version_id, **instance.result}


class PredictionSchema(OpenApiSerializerExtension):
    target_class = PredictionSerializer

    def map_serializer(self, auto_schema: Any, direction: Any) -> Any:
        return resolve_type_hint(Prediction)


class StoredPredictionSchema(OpenApiSerializerExtension):
    target_class = StoredPredictionSerializer

    def map_serializer(self, auto_schema: Any, direction: Any) -> Any:
        fields = {"version": {"type": "integer"}, **resolve_type_hint(Prediction)["properties"]}
        del fields["text"], fields["defendant"]
        return {"type": "object", "properties": fields, "required": list(fields)}


class TextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_DOCUMENT_LENGTH, trim_whitespace=False)
    defendant = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_null=True, allow_blank=True, required=False)


class TextBatchSerializer(serializers.Serializer[Any]):
    cases = serializers.ListField(child=TextSerializer(), min_length=1, max_length=MAX_BATCH)
