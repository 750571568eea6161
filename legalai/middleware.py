import errno
import logging
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

_DATABASE_AWAY = (OperationalError, InterfaceError)

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def private_pages(get_response: Handler) -> Handler:
    """No inline or foreign code runs on a page, and no cache keeps a case."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return respond


class Outages(MiddlewareMixin):
    """A database that is away, or a full disk, gets a reply that says so and that needs neither."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        return _unavailable(request, error) if disk_full or isinstance(error, _DATABASE_AWAY) else None


def _unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database or the disk failed: %s", error)
    message = _("The database does not answer, or the server’s disk is full. Try again in a moment.")
    options: dict[str, Any] = {"status": 503, "headers": {"Retry-After": "5"}}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, **options)
    return HttpResponse(message, content_type="text/plain; charset=utf-8", **options)


class LoginRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().process_view(request, *args, **kwargs)
        except _DATABASE_AWAY as error:  # reading the session is a page's first query
            return _unavailable(request, error)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        if "HX-Request" in request.headers:
            # htmx would follow a redirect and put the login page inside the current one.
            return HttpResponseClientRedirect(reverse("login"))
        return super().handle_no_permission(request, view_func)
