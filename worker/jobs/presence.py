"""Whether anybody is there to run a job."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from worker.models import JobKind, WorkerPresence

ABSENT_AFTER = timedelta(seconds=45)


def announce(queues: Iterable[str]) -> None:
    rows = [WorkerPresence(queue=queue, seen_at=timezone.now()) for queue in sorted(queues)]
    WorkerPresence.objects.bulk_create(rows, update_conflicts=True, unique_fields=["queue"], update_fields=["seen_at"])


def unserved_queues() -> list[str]:
    present = WorkerPresence.objects.filter(seen_at__gt=timezone.now() - ABSENT_AFTER)
    return sorted(set(JobKind.values) - set(present.values_list("queue", flat=True)))


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {"no_worker": unserved_queues}
