"""Reading cases, and acting on all that a filter selects."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.models import Role, User
from annotation.api.access import user_of
from annotation.api.overview import overview
from annotation.cases import services
from annotation.cases.filters import CaseFilter, select_cases, valid_filter
from annotation.cases.labels import case_or_404, with_everything
from annotation.cases.models import Case, CaseState
from annotation.cases.serializers import CASE, CASE_DETAIL, CaseDetailSerializer, CaseSerializer
from annotation.formats.writing import EXPORT_FORMATS
from annotation.reviews.services import accept_cases


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=0)


class AssignmentSerializer(serializers.Serializer[Any]):
    assignee = serializers.SlugRelatedField("username", queryset=User.objects.filter(is_active=True), allow_null=True)


class ExportSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(EXPORT_FORMATS), default="cail")


class SelectionView(GenericAPIView[CaseState]):
    # These three tell the schema about the filters.
    queryset = CaseState.objects.all()
    filter_backends = [DjangoFilterBackend]
    filterset_class = CaseFilter

    def selection(self) -> QuerySet[CaseState]:
        return select_cases(self.request.query_params)

    def selection_to_change(self) -> QuerySet[CaseState]:
        # A misspelt filter would otherwise select every case.
        if unknown := self.request.query_params.keys() - CaseFilter.base_filters.keys():
            raise serializers.ValidationError({name: [_("There is no such filter.")] for name in unknown})
        return self.selection()


class CaseList(SelectionView):
    @extend_schema(operation_id="cases_list", responses=CaseSerializer(many=True))
    def get(self, request: Request) -> Response:
        case_ids: Any = self.paginate_queryset(valid_filter(request.query_params).ordered_ids())
        cases = with_everything(Case.objects.defer("document")).in_bulk(case_ids)
        return self.get_paginated_response([CASE.to_representation(cases[pk]) for pk in case_ids if pk in cases])


class CaseDetail(APIView):
    write_role = Role.ADMIN

    @extend_schema(responses=CaseDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(CASE_DETAIL.to_representation(case_or_404(id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        state = get_object_or_404(CaseState, pk=id)
        services.delete_cases(selection=CaseState.objects.filter(pk=state.pk), user=user_of(request))
        return Response(status=204)


class CaseExport(SelectionView):
    @extend_schema(parameters=[ExportSerializer], responses={(200, "*/*"): OpenApiTypes.BINARY}, filters=True)
    def get(self, request: Request) -> StreamingHttpResponse:
        """The selected cases with their current labels, in import order."""
        query = ExportSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        return export_response(self.selection(), query.validated_data["format"], user_of(request))


class CaseAcceptance(SelectionView):
    @extend_schema(request=None, responses=CountSerializer, filters=True)
    def post(self, request: Request) -> Response:
        """Accept what is proposed for each selected case that nobody has reviewed."""
        return Response({"count": accept_cases(selection=self.selection_to_change(), author=user_of(request))})


class CaseAssignment(SelectionView):
    write_role = Role.REVIEWER

    @extend_schema(request=AssignmentSerializer, responses=CountSerializer, filters=True)
    def post(self, request: Request) -> Response:
        body = AssignmentSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        return Response({"count": services.assign_cases(selection=self.selection_to_change(), **body.validated_data)})


class CaseDeletion(SelectionView):
    write_role = Role.ADMIN

    @extend_schema(request=CountSerializer, responses=CountSerializer, filters=True)
    def post(self, request: Request) -> Response:
        """Delete the selected cases for good. To confirm, `count` must be their number."""
        body = CountSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        selection = self.selection_to_change()
        if (selected := selection.count()) != body.validated_data["count"]:
            message = _("The filter selects %(count)d cases. Nothing was deleted.") % {"count": selected}
            raise serializers.ValidationError({"count": [message]})
        return Response({"count": services.delete_cases(selection=selection, user=user_of(request))})


def export_response(selection: QuerySet[CaseState], file_format: str, user: User) -> StreamingHttpResponse:
    kind = EXPORT_FORMATS[file_format]
    return StreamingHttpResponse(
        services.export_cases(selection=selection, file_format=file_format, user=user),
        content_type=kind.content_type,
        headers={"Content-Disposition": content_disposition_header(True, f"cases-{file_format}{kind.suffix}")},
    )


urlpatterns = [
    path("overview/", overview, name="api-overview"),
    path("cases/", CaseList.as_view(), name="api-cases"),
    path("cases/export/", CaseExport.as_view(), name="api-cases-export"),
    path("cases/accept/", CaseAcceptance.as_view(), name="api-cases-accept"),
    path("cases/assign/", CaseAssignment.as_view(), name="api-cases-assign"),
    path("cases/delete/", CaseDeletion.as_view(), name="api-cases-delete"),
    path("cases/<id:id>/", CaseDetail.as_view(), name="api-case"),
]
