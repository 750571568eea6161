from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.models import Role
from annotation.api.access import user_of
from annotation.cases.api import CountSerializer
from annotation.cases.models import Split
from annotation.cases.serializers import LabelsSerializer
from annotation.formats.reading import FIELDS
from worker.imports import services
from worker.imports.views import refused_response
from worker.jobs.api import JobSerializer
from worker.jobs.services import require_control


class _ColumnsField(serializers.DictField):
    child = serializers.ChoiceField(FIELDS, allow_blank=True)


class UploadSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    split = serializers.ChoiceField(Split.choices, required=False)
    draft = serializers.BooleanField(default=False, help_text="Keep the files for `preview` and `start`.")


class ImportStartSerializer(serializers.Serializer[Any]):
    split = serializers.ChoiceField(Split.choices, required=False)
    columns = _ColumnsField(required=False, help_text="Header to field, where it differs; an empty field ignores it.")


class PreviewQuerySerializer(serializers.Serializer[Any]):
    file = serializers.IntegerField(source="number", min_value=0, default=0, help_text="Its position in the upload.")
    columns = _ColumnsField(required=False)


class RecordSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(source="fact")
    defendant = serializers.CharField(allow_null=True)
    labels = LabelsSerializer()
    note = serializers.CharField(allow_blank=True)


class RefusalSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    cause = serializers.CharField()


class PreviewSerializer(serializers.Serializer[Any]):
    columns = _ColumnsField()
    records = RecordSerializer(many=True)
    refusals = RefusalSerializer(many=True)


class Upload(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadSerializer, responses={201: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import files. The reply is the job."""
        body = UploadSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        job = services.draft_upload(files=body.validated_data["files"], author=user_of(request))
        if not body.validated_data["draft"]:
            job = services.start_import(job=job, split=body.validated_data.get("split"))
        return Response(JobSerializer(job).data, status=201)


class Samples(APIView):
    @extend_schema(request=None, responses={201: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import the fictional sample cases."""
        return Response(JobSerializer(services.import_samples(author=user_of(request))).data, status=201)


class Preview(APIView):
    @extend_schema(request=PreviewQuerySerializer, responses=PreviewSerializer)
    def post(self, request: Request, id: int) -> Response:
        """The column mapping and first cases of one file of a draft."""
        job = services.import_job(id)
        require_control(job, user_of(request))
        body = PreviewQuerySerializer(data=request.data)
        body.is_valid(raise_exception=True)
        return Response(PreviewSerializer(services.preview_upload(job=job, **body.validated_data)).data)


class Start(APIView):
    @extend_schema(request=ImportStartSerializer, responses=JobSerializer)
    def post(self, request: Request, id: int) -> Response:
        job = services.import_job(id)
        require_control(job, user_of(request))
        body = ImportStartSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        return Response(JobSerializer(services.start_import(job=job, **body.validated_data)).data)


class Refused(APIView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The refused records, with file, line and cause."""
        return refused_response(services.import_job(id))


class Undo(APIView):
    write_role = Role.ADMIN

    @extend_schema(request=None, responses=CountSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Delete for good the cases that the import added, with their reviews."""
        return Response({"count": services.undo_import(job=services.import_job(id), user=user_of(request))})
