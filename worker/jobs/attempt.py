"""What a running job uses to report its progress and to learn that it must stop."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from worker.models import Job, JobState, Stage

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1

Listener = Callable[[Stage, float], None]

shutting_down = threading.Event()


class JobError(Exception):
    """The job cannot be done, for a cause that the user can act on."""


class JobCancelledError(Exception):
    pass


class JobInterruptedError(Exception):
    """This attempt must end, but the job is still wanted."""


class Attempt:
    def __init__(self, job: Job, listener: Listener | None = None) -> None:
        self.job = job
        self._listener = listener
        self._cancelled = job.cancel_requested
        self._replaced = False

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt owns it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=JobState.RUNNING)

    def report(self, stage: Stage, progress: float) -> None:
        """Cheap enough for a tight loop: the heartbeat does the writing."""
        self.job.stage, self.job.progress = stage, progress
        if self._listener:
            self._listener(stage, progress)

    def check(self) -> None:
        if self._cancelled:
            raise JobCancelledError
        if self._replaced or shutting_down.is_set():
            raise JobInterruptedError

    def save_result(self, **values: Any) -> None:
        """Call it in the transaction that stores the work, so that a replaced attempt stores nothing."""
        self.job.result |= values
        if not self.row.update(result=self.job.result):
            raise JobInterruptedError

    def log(self, message: str) -> None:
        self.row.update(log=Concat("log", Value(log_line(message))))

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=[stop], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat_until(self, stop: threading.Event) -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            try:
                owned = self.row.update(heartbeat_at=timezone.now(), stage=self.job.stage, progress=self.job.progress)
                self._replaced = not owned
                self._cancelled = self.row.filter(cancel_requested=True).exists()
            except (DatabaseError, OSError) as error:
                logger.warning("No heartbeat for %s: %s", self.job, error)
                connection.close()
        connection.close()


def log_line(message: str) -> str:
    return f"{timezone.localtime():%H:%M:%S} {message}\n"
