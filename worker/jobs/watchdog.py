"""Recovers jobs from the job table, since neither broker delivers a lost one again."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from worker.jobs.attempt import log_line
from worker.jobs.services import send_job
from worker.models import Job, JobState

logger = logging.getLogger(__name__)

MAX_LOSSES = 3


class Watchdog:
    def __init__(self, queues: Sequence[str], clock: Callable[[], float] = time.monotonic) -> None:
        self.queues = queues
        self._clock = clock
        # Silence is timed on our own clock, so neither a laptop's sleep nor another host's clock looks like death.
        self._first_seen: dict[tuple[int, datetime | None], float] = {}

    def recover_lost_jobs(self) -> None:
        now = self._clock()
        beats = Job.objects.filter(state=JobState.RUNNING).values_list("pk", "heartbeat_at")
        self._first_seen = {beat: self._first_seen.get(beat, now) for beat in beats}
        for (job_id, heartbeat_at), seen in self._first_seen.items():
            if now - seen >= settings.JOB_SILENCE_SECONDS:
                _recover(job_id, heartbeat_at)

    def resend_waiting_jobs(self) -> None:
        """For an idle worker: if a job still waits in one of its queues, the message was lost."""
        for job in Job.objects.filter(state=JobState.QUEUED, kind__in=self.queues).order_by("pk")[:20]:
            send_job(job)


def retry_lost(lost: QuerySet[Job], *, note: str, final_state: JobState, final_error: str) -> None:
    """Queue the job again, unless it has been cancelled or has been lost too often."""
    lost.filter(cancel_requested=True).update(state=JobState.CANCELLED, finished_at=timezone.now())
    lost.filter(losses__gte=MAX_LOSSES - 1).update(state=final_state, finished_at=timezone.now(), error=final_error)
    lost.update(state=JobState.QUEUED, losses=F("losses") + 1, log=Concat("log", Value(log_line(note))))


def _recover(job_id: int, heartbeat_at: datetime | None) -> None:
    logger.warning("The job has no heartbeat.", extra={"job": job_id})
    retry_lost(
        Job.objects.filter(pk=job_id, state=JobState.RUNNING, heartbeat_at=heartbeat_at),
        note="The worker died, or could not write to the database. The job is waiting for another.",
        final_state=JobState.CRASHED,
        final_error=f"The worker died {MAX_LOSSES} times while running this job. It may be short of memory or disk.",
    )
