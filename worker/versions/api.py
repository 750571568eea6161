from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.models import Role
from annotation.api.access import user_of
from annotation.predictions.models import ModelVersion
from worker.versions.services import promote


class VersionSerializer(serializers.ModelSerializer[ModelVersion]):
    snapshot = serializers.JSONField(source="snapshot_summary")

    class Meta:
        model = ModelVersion
        fields = ("id", "recipe", "status", "snapshot", "scores", "epochs", "comparison", "created_at", "promoted_at")


class PromotionSerializer(serializers.Serializer[Any]):
    accept_risk = serializers.BooleanField(
        default=False, help_text="Needed if the version is worse than the live one, or could not be compared with it."
    )


class VersionList(ListAPIView[ModelVersion]):
    queryset = ModelVersion.objects.order_by("-pk")
    serializer_class = VersionSerializer


class VersionDetail(RetrieveAPIView[ModelVersion]):
    queryset = ModelVersion.objects.all()
    serializer_class = VersionSerializer
    lookup_field = "id"


class Promotion(APIView):
    write_role = Role.ADMIN

    @extend_schema(request=PromotionSerializer, responses=VersionSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make the version live, and predict the stored cases again. To roll back, promote a retired version."""
        version = get_object_or_404(ModelVersion, pk=id)
        body = PromotionSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        promote(version=version, user=user_of(request), **body.validated_data)
        return Response(VersionSerializer(version).data)
