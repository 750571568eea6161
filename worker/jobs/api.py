from typing import Any

from django.shortcuts import get_object_or_404
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.models import Role
from annotation.api.access import user_of
from predictor.recipes import DEFAULT_RECIPE, RECIPES
from worker.jobs.services import cancel_job, queue_job, resume_job
from worker.models import Job
from worker.training.services import MAX_EPOCHS, Mode, draft_training

_STORAGE_KEYS = {"paths", "upload", "snapshot"}


class JobSerializer(serializers.ModelSerializer[Job]):
    author = serializers.CharField(allow_null=True)
    parameters = serializers.SerializerMethodField()
    result = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = (
            *("id", "kind", "state", "stage", "progress", "parameters", "result", "error", "log"),
            *("author", "created_at", "started_at", "finished_at"),
        )

    def get_parameters(self, job: Job) -> dict[str, Any]:
        return {key: value for key, value in job.parameters.items() if key not in _STORAGE_KEYS}

    def get_result(self, job: Job) -> dict[str, Any]:
        return {key: value for key, value in job.result.items() if key not in _STORAGE_KEYS}


class TrainingSerializer(serializers.Serializer[Any]):
    mode = serializers.ChoiceField(
        Mode.choices,
        default=Mode.FULL,
        help_text="A quick update teaches the live version; a check finds wrong labels.",
    )
    recipe = serializers.ChoiceField(list(RECIPES), default=DEFAULT_RECIPE)
    epochs = serializers.IntegerField(min_value=1, max_value=MAX_EPOCHS, allow_null=True, default=None)
    promote = serializers.BooleanField(default=False, help_text="Make the new version live, even if it is worse.")


class JobList(ListAPIView[Job]):
    write_role = Role.ADMIN
    queryset = Job.objects.select_related("author").order_by("-pk")
    serializer_class = JobSerializer
    filter_backends = [DjangoFilterBackend]
    filterset_fields = ["kind", "state"]

    @extend_schema(request=TrainingSerializer, responses={201: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start a training run."""
        body = TrainingSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        job = queue_job(draft_training(**body.validated_data, author=user_of(request)))
        return Response(JobSerializer(job).data, status=201)


class JobDetail(RetrieveAPIView[Job]):
    queryset = Job.objects.select_related("author")
    serializer_class = JobSerializer
    lookup_field = "id"


class JobCancellation(APIView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Cancel one's own job; an admin may cancel any."""
        job = get_object_or_404(Job, pk=id)
        cancel_job(job=job, user=user_of(request))
        return Response(JobSerializer(job).data)


class JobResumption(APIView):
    write_role = Role.ADMIN

    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Go on with a training or prediction job that was cancelled or has failed."""
        return Response(JobSerializer(resume_job(job=get_object_or_404(Job, pk=id))).data)
