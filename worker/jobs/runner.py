"""Claims a job, runs it, and always records how it ended."""

import logging
import traceback
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import F
from django.utils import timezone

from predictor.bundle import BundleError
from worker.imports.job import run_import
from worker.jobs.attempt import Attempt, JobCancelledError, JobError, JobInterruptedError, Listener
from worker.models import Job, JobKind, JobState
from worker.training.job import run_training
from worker.versions.predicting import run_prediction

logger = logging.getLogger(__name__)

_HANDLERS: dict[str, Callable[[Attempt], None]] = {
    JobKind.IMPORT: run_import,
    JobKind.PREDICT: run_prediction,
    JobKind.TRAIN: run_training,
}


def run_job(job_id: int, *, state: JobState = JobState.QUEUED, listener: Listener | None = None) -> None:
    """Does nothing unless the job is in `state`, so a job that is delivered twice runs once."""
    now = timezone.now()
    waiting = Job.objects.filter(pk=job_id, state=state)
    if not waiting.update(state=JobState.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now):
        return
    attempt = Attempt(Job.objects.get(pk=job_id), listener)
    try:
        with attempt.heartbeat():
            _HANDLERS[attempt.job.kind](attempt)
    except (JobCancelledError, KeyboardInterrupt):
        _finish(attempt, JobState.CANCELLED)
    except JobInterruptedError:
        attempt.log("The worker stopped. The job goes on when a worker is back.")
        attempt.row.update(state=JobState.QUEUED)
    except (JobError, BundleError, OSError) as error:
        _finish(attempt, JobState.FAILED, error=str(error))
    except (OperationalError, InterfaceError) as error:
        connection.close()
        # If the database is still away, this raises too, and the watchdog starts the job again later.
        _finish(attempt, JobState.FAILED, error=f"The database failed: {str(error).partition(chr(10))[0]}")
    except Exception as error:
        # The message may quote a case, so it goes to the job's page and not to the log.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s crashed with %s:\n%s", attempt.job, type(error).__name__, frames)
        _finish(attempt, JobState.CRASHED, error=f"{type(error).__name__}: {error}")
    else:
        _finish(attempt, JobState.SUCCEEDED, progress=1)


def _finish(attempt: Attempt, state: JobState, **columns: Any) -> None:
    attempt.row.update(state=state, finished_at=timezone.now(), **columns)
