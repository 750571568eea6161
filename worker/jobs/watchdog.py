"""Recovers jobs from the job table, since neither broker delivers a lost one again."""

import time
from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from worker.jobs.attempt import log_line
from worker.jobs.services import send_job
from worker.models import Job, JobState

MAX_LOSSES = 3


class Watchdog:
    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        # Silence is timed on our own clock, so neither a laptop's sleep nor another host's clock looks like death.
        self._first_seen: dict[tuple[int, datetime | None], float] = {}

    def recover_lost_jobs(self) -> None:
        now = time.monotonic()
        beats = Job.objects.filter(state=JobState.RUNNING).values_list("pk", "heartbeat_at")
        self._first_seen = {beat: self._first_seen.get(beat, now) for beat in beats}
        for (job_id, heartbeat_at), seen in self._first_seen.items():
            if now - seen >= settings.JOB_SILENCE_SECONDS:
                _recover(job_id, heartbeat_at)

    def resend_waiting_jobs(self) -> None:
        """For an idle worker: if a job still waits in one of its queues, the message was lost."""
        for job in Job.objects.filter(state=JobState.QUEUED, kind__in=self.queues).order_by("pk")[:20]:
            send_job(job)


def _recover(job_id: int, heartbeat_at: datetime | None) -> None:
    lost = Job.objects.filter(pk=job_id, state=JobState.RUNNING, heartbeat_at=heartbeat_at)
    lost.filter(cancel_requested=True).update(state=JobState.CANCELLED, finished_at=timezone.now())
    lost.filter(losses__gte=MAX_LOSSES - 1).update(
        state=JobState.CRASHED,
        finished_at=timezone.now(),
        error=f"The worker died {MAX_LOSSES} times while running this job. It may be short of memory.",
    )
    note = log_line("The worker died. The job is waiting for another.")
    lost.update(state=JobState.QUEUED, losses=F("losses") + 1, log=Concat("log", Value(note)))
