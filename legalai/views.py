from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from legalai.middleware import CONTENT_POLICY
from worker.jobs.presence import unserved_queues


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse({"status": "ok", "queues_without_worker": unserved_queues()})
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "api_docs.html")
    # Swagger UI sets style attributes.
    response["Content-Security-Policy"] = f"{CONTENT_POLICY}; style-src 'self' 'unsafe-inline'"
    return response
