"""Gives the services' exceptions their HTTP status."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError as ServiceValidationError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from annotation.predictions.services import NoLiveModelError
from annotation.reviews.services import StaleReviewError
from predictor.bundle import BundleError


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, StaleReviewError | NoLiveModelError | BundleError):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, ServiceValidationError | ValidationError):
        error = ValidationError(as_serializer_error(error))
    return exception_handler(error, context)


@csrf_exempt
@login_not_required
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    """In place of the site's 404 page, which a client could not parse."""
    return JsonResponse({"detail": _("Not found.")}, status=status.HTTP_404_NOT_FOUND)
