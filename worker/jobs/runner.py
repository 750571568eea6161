"""Claims a job, runs it, and always records how it ended."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from predictor.bundle import BundleError
from worker.imports.job import run_import
from worker.jobs.attempt import Attempt, JobCancelledError, JobError, JobInterruptedError, Listener
from worker.jobs.watchdog import retry_lost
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
    job = _claim(job_id, state)
    if job is None:
        return
    attempt = Attempt(job, listener)
    logger.info("%s started", job, extra={"job": job_id})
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
        # If the database is still away, these raise too, and the watchdog starts the job again later.
        cause = f"The database failed: {str(error).partition(chr(10))[0]}"
        if state == JobState.DRAFT:  # a command is waiting for it, and no worker need ever come
            _finish(attempt, JobState.FAILED, error=cause)
        else:
            retry_lost(attempt.row, note=cause, final_state=JobState.FAILED, final_error=cause)
    except Exception as error:
        logger.exception("%s crashed", job, extra={"job": job_id})
        _finish(attempt, JobState.CRASHED, error=f"{type(error).__name__}: {error}")
    else:
        _finish(attempt, JobState.SUCCEEDED, progress=1)


def _claim(job_id: int, state: JobState) -> Job | None:
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(pk=job_id, state=state).first()
        if job:
            job.state, job.attempt = JobState.RUNNING, job.attempt + 1
            job.started_at = job.heartbeat_at = timezone.now()
            job.save(update_fields=["state", "attempt", "started_at", "heartbeat_at"])
    return job


def _finish(attempt: Attempt, state: JobState, **columns: Any) -> None:
    if attempt.row.update(state=state, finished_at=timezone.now(), **columns):
        logger.info("%s %s", attempt.job, state, extra={"job": attempt.job.pk})
