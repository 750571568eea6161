"""The home page's figures."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import user_of
from annotation.overview import figures

_DAYS = 14


class AcceptanceSerializer(serializers.Serializer[figures.Acceptance]):
    rate = serializers.FloatField(allow_null=True, help_text="How often a review kept the predicted charges.")
    reviews = serializers.IntegerField()


class AgreementSerializer(serializers.Serializer[figures.Agreement]):
    """Cohen's kappa between first and second reviews."""

    pairs = serializers.IntegerField()
    charge = serializers.FloatField(allow_null=True)
    article = serializers.FloatField(allow_null=True)
    term = serializers.FloatField(allow_null=True)


class OverviewSerializer(serializers.Serializer[Any]):
    cases = serializers.DictField(child=serializers.IntegerField(), help_text="In all, by status and by queue.")
    acceptance = AcceptanceSerializer()
    agreement = AgreementSerializer()
    reviews_per_day = serializers.DictField(child=serializers.IntegerField())


@extend_schema(responses=OverviewSerializer)
@api_view(["GET"])
def overview(request: Request) -> Response:
    """How far the review has come."""
    found = {
        "cases": figures.case_counts(user_of(request)),
        "acceptance": figures.acceptance(),
        "agreement": figures.agreement(),
        "reviews_per_day": figures.reviews_per_day(_DAYS),
    }
    return Response(OverviewSerializer(found).data)
