"""A worker process: Celery runs one job at a time, and a thread looks after the job table."""

import logging
import os
import signal
import socket
import threading
import time
import warnings
from collections.abc import Sequence
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.conf import settings
from django.db import close_old_connections, connection

from annotation.folders import private_temporary_files
from worker.celery import RUN_JOB, app
from worker.jobs.attempt import shutting_down
from worker.jobs.leftovers import discard_leftovers
from worker.jobs.presence import announce
from worker.jobs.runner import run_job
from worker.jobs.watchdog import Watchdog

logger = logging.getLogger(__name__)

_busy = threading.Lock()


@app.task(name=RUN_JOB)
def run_job_task(job_id: int) -> None:
    with _busy:
        close_old_connections()
        try:
            run_job(job_id)
        except Exception:  # the watchdog finds the job again; Celery would log the exception's message
            logger.exception("Cannot record the job's state.", extra={"job": job_id})


def run_worker(queues: Sequence[str], *, parent: int | None = None) -> None:
    """With `parent`, the worker stops when that process is gone."""
    worker_shutting_down.connect(_interrupt_job)
    # As root, Celery recommends an option that we lack, over several lines of a log that is otherwise JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # The solo pool, because a forked child can neither use CUDA nor start the segmenter's processes.
    worker = app.Worker(
        queues=list(queues),
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        pool_cls="solo",
        concurrency=1,
        use_eventloop=False,  # after Redis has restarted, Celery's event loop may reconnect and never read again
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    with private_temporary_files():
        threading.Thread(target=_watch, args=[queues, parent], daemon=True).start()
        worker.start()


def _interrupt_job(**_: Any) -> None:
    shutting_down.set()


def _watch(queues: Sequence[str], parent: int | None) -> None:
    watchdog = Watchdog(queues)
    alive = settings.CACHE_DIR / f"worker-{socket.gethostname()}.alive"  # for a container's health check
    while parent is None or os.getppid() == parent:
        try:
            announce(queues)
            watchdog.recover_lost_jobs()
            if not _busy.locked():
                watchdog.resend_waiting_jobs()
            discard_leftovers()
            alive.touch()
        except Exception as error:
            logger.warning("Cannot check the job table: %s", error)
            connection.close()
            watchdog = Watchdog(queues)  # nobody could write a heartbeat either, so silence counts from now
        time.sleep(settings.JOB_SILENCE_SECONDS / 6)
    os.kill(os.getpid(), signal.SIGTERM)
