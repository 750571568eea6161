"""Reviews, the queue and similar cases over HTTP."""

from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from annotation.api.access import user_of
from annotation.cases.filters import CaseFilter, select_cases
from annotation.cases.labels import case_or_404, current_labels
from annotation.cases.models import LABEL_FIELDS, Case, CaseState
from annotation.cases.serializers import CASE_DETAIL, CaseDetailSerializer, labels_from
from annotation.formats.records import Labels
from annotation.reviews import queue, serializers, services
from annotation.reviews.history import own_first_review, standing, visible_history
from annotation.reviews.models import Review
from annotation.reviews.validation import amended
from annotation.similar.search import similar_cases

_ENTRY = serializers.HistoryEntrySerializer()
_APPENDED = {201: serializers.HistoryEntrySerializer, 409: serializers.StaleSerializer}


class CaseView(APIView):
    def handle_exception(self, exc: Exception) -> Response:
        if not isinstance(exc, services.StaleReviewError):
            return super().handle_exception(exc)
        case = case_or_404(exc.case.pk)
        now = {
            "detail": str(exc),
            "revision": case.state.revision,
            "status": case.state.status,
            "labels": current_labels(case),
            "history": _history(case, self.request),
        }
        return Response(serializers.StaleSerializer(now).data, status.HTTP_409_CONFLICT)


class Reviews(CaseView):
    @extend_schema(responses=serializers.HistoryEntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The case's history, oldest first. Somebody else's blind first review is left out."""
        return Response(serializers.HistoryEntrySerializer(_history(case_or_404(pk), request), many=True).data)

    @extend_schema(request=serializers.NewReviewSerializer, responses=_APPENDED)
    def post(self, request: Request, pk: int) -> Response:
        """Review the case. A prediction is never taken over: send the labels that you accept."""
        case, user = case_or_404(pk), user_of(request)
        data = _valid(serializers.NewReviewSerializer, request)
        if data["base_revision"] != case.state.revision:
            raise services.StaleReviewError(case)
        history = list(case.reviews.all()) if case.state.revision else []
        last = own_first_review(standing(history), user) or case.state.review
        given = labels_from(data, Labels())
        changes = {name: getattr(given, name) for name in LABEL_FIELDS if name in data}
        review = services.save_review(
            case=case,
            author=user,
            labels=amended(last.labels if last else current_labels(case), changes),
            base_revision=data["base_revision"],
            comment=data.get("comment", ""),
            unstated=data.get("unstated", last.unstated if last else ()),
        )
        return _appended(review)


class Flag(CaseView):
    @extend_schema(request=serializers.FlagSerializer, responses=_APPENDED)
    def post(self, request: Request, pk: int) -> Response:
        """Take the case out of the queue and out of training until somebody reviews it."""
        case, data = case_or_404(pk), _valid(serializers.FlagSerializer, request)
        return _appended(services.flag_case(case=case, author=user_of(request), **data))


class Revert(CaseView):
    @extend_schema(request=serializers.RevertSerializer, responses=_APPENDED)
    def post(self, request: Request, pk: int) -> Response:
        """Return the case to an earlier revision. Only a reviewer can revert other people's work."""
        case, data = case_or_404(pk), _valid(serializers.RevertSerializer, request)
        return _appended(services.revert_case(case=case, author=user_of(request), **data))


class Skip(CaseView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Keep the case out of your own queue for 12 hours."""
        queue.skip_case(case=case_or_404(pk), user=user_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Take back a skip."""
        queue.unskip_cases(selection=CaseState.objects.filter(case=case_or_404(pk)), user=user_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Claim(CaseView):
    @extend_schema(request=None, responses=serializers.ClaimSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Keep the queue from handing the case to anybody else for the next 20 minutes."""
        holder = queue.renew_claim(case=case_or_404(pk), user=user_of(request))
        return Response(serializers.ClaimSerializer({"held_by": holder}).data)


class Similar(CaseView):
    @extend_schema(responses=serializers.SimilarCasesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The five decided cases nearest in wording, among the latest 1,000 of this case's plausible charges."""
        return Response(serializers.SimilarCasesSerializer(similar_cases(case_or_404(pk))).data)


@extend_schema(
    filters=True,
    request=None,
    responses={200: CaseDetailSerializer, 204: OpenApiResponse(description="No selected case is free for you now.")},
)
class NextCase(GenericAPIView[CaseState]):
    """Claim your next case among those that the filters select. You get the same one until you save or skip it."""

    queryset = CaseState.objects.none()
    filter_backends = [DjangoFilterBackend]
    filterset_class = CaseFilter
    pagination_class = None

    def get(self, request: Request) -> Response:
        filters = request.query_params
        case_id = queue.next_case_id(
            user=user_of(request), selection=select_cases(filters), any_status=queue.names_status(filters)
        )
        if case_id is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(CASE_DETAIL.to_representation(case_or_404(case_id)))

    def post(self, request: Request) -> Response:
        return self.get(request)


def _history(case: Case, request: Request) -> list[Review]:
    return visible_history(list(case.reviews.select_related("author")), user_of(request))


def _valid(serializer_class: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    serializer = serializer_class(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _appended(entry: Review) -> Response:
    return Response(_ENTRY.to_representation(entry), status.HTTP_201_CREATED)
