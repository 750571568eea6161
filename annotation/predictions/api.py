from typing import Any

from django.core.exceptions import ValidationError
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.predictions.facts import facts_in
from annotation.predictions.serializers import PredictionSerializer, TextBatchSerializer, TextSerializer
from annotation.predictions.services import live_predictor


@extend_schema(request=TextSerializer, responses=PredictionSerializer)
@api_view(["POST"])
def predict(request: Request) -> Response:
    """Predict one fact with the live model; nothing is stored.

    For a whole judgment, the reply is about the named `defendant`, else the first.
    """
    body = TextSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    return Response(live_predictor().predict(facts_in(**body.validated_data)[:1])[0])


@extend_schema(request=TextBatchSerializer, responses=PredictionSerializer(many=True))
@api_view(["POST"])
def predict_batch(request: Request) -> Response:
    """Predict several texts, in order. A whole judgment gives one prediction per defendant.

    The body may also be the list of cases alone, or a single case.
    """
    data: Any = request.data
    if not (isinstance(data, dict) and "cases" in data):
        data = {"cases": data if isinstance(data, list) else [data]}
    body = TextBatchSerializer(data=data)
    body.is_valid(raise_exception=True)
    facts = []
    for position, case in enumerate(body.validated_data["cases"]):
        try:
            facts += facts_in(**case)
        except ValidationError as error:
            raise ValidationError({f"cases[{position}]": error.messages}) from error
    return Response(live_predictor().predict(facts))


urlpatterns = [
    path("predict/", predict, name="api-predict"),
    path("predict/batch/", predict_batch, name="api-predict-batch"),
]
