"""Prometheus metrics. Those of the web server count from its start; the rest are read from the database."""

import logging
import shutil
import time
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.functional import empty
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.accounts.models import Role
from annotation.cases.models import CaseState, Status
from annotation.predictions.services import live_version
from legalai.middleware import Handler
from worker.jobs.presence import unserved_queues
from worker.models import Job, JobKind, JobState

logger = logging.getLogger("legalai.requests")


class _StoredState(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        cases = GaugeMetricFamily("legalai_cases", "Stored cases.", labels=["status"])
        by_status = dict(CaseState.objects.values_list("status").annotate(Count("pk")))
        for status in Status.values:
            cases.add_metric([status], by_status.get(status, 0))
        yield cases

        jobs = GaugeMetricFamily("legalai_jobs", "Jobs.", labels=["kind", "state"])
        served = GaugeMetricFamily("legalai_queue_served", "1 if a worker of the queue is alive.", labels=["queue"])
        counts = {row[:2]: row[2] for row in Job.objects.values_list("kind", "state").annotate(Count("pk"))}
        unserved = unserved_queues()
        for kind in JobKind.values:
            served.add_metric([kind], kind not in unserved)
            for state in JobState.values:
                jobs.add_metric([kind, state], counts.get((kind, state), 0))
        yield from (jobs, served)

        live = live_version()
        yield GaugeMetricFamily("legalai_live_version", "The live model's number, or 0.", live.pk if live else 0)
        free = shutil.disk_usage(settings.HOME).free
        yield GaugeMetricFamily("legalai_home_free_bytes", "Free space on the home's disk.", free)


_registry = CollectorRegistry()
_registry.register(_StoredState())
ProcessCollector(registry=_registry)
_requests = Histogram("legalai_request_seconds", "Time to answer.", ["route", "status"], registry=_registry)


def measured(get_response: Handler) -> Handler:
    """Counts and logs a request under its URL's pattern: the URL itself may hold a search or a password link."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        route = f"/{request.resolver_match.route}" if request.resolver_match else "unknown"
        _requests.labels(route, response.status_code).observe(seconds)
        user = getattr(request, "user", None)
        facts = {
            "method": request.method,
            "route": route,
            "status": response.status_code,
            "milliseconds": round(seconds * 1000),
            # If nothing has asked who she is, the log does not query the database for it.
            "user": None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None),
        }
        logger.info("request", extra=facts)
        return response

    return respond


class _WhateverIsAccepted(DefaultContentNegotiation):
    def select_renderer(self, *args: object, **kwargs: object) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type  # for refusals; a scraper may accept only text


class Metrics(APIView):
    read_role = Role.ADMIN
    schema = None
    content_negotiation_class = _WhateverIsAccepted

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(_registry), content_type=CONTENT_TYPE_LATEST)
