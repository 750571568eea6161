"""A worker process: Celery runs one job at a time, and a thread looks after the job table."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Sequence
from typing import Any

from celery.signals import worker_shutting_down
from django.conf import settings
from django.db import close_old_connections, connection

from worker.celery import RUN_JOB, app
from worker.imports.uploads import discard_old_uploads
from worker.jobs.attempt import shutting_down
from worker.jobs.presence import announce
from worker.jobs.runner import run_job
from worker.jobs.watchdog import Watchdog

logger = logging.getLogger(__name__)

_busy = threading.Lock()


@app.task(name=RUN_JOB)
def run_job_task(job_id: int) -> None:
    with _busy:
        close_old_connections()
        run_job(job_id)


def run_worker(queues: Sequence[str], *, parent: int | None = None) -> None:
    """With `parent`, the worker stops when that process is gone."""
    worker_shutting_down.connect(_interrupt_job)
    threading.Thread(target=_watch, args=[queues, parent], daemon=True).start()
    # The solo pool, because a forked child can neither use CUDA nor start the segmenter's processes.
    app.Worker(
        queues=list(queues),
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _interrupt_job(**_: Any) -> None:
    shutting_down.set()


def _watch(queues: Sequence[str], parent: int | None) -> None:
    watchdog = Watchdog(queues)
    while parent is None or os.getppid() == parent:
        try:
            announce(queues)
            watchdog.recover_lost_jobs()
            if not _busy.locked():
                watchdog.resend_waiting_jobs()
            discard_old_uploads()
        except Exception as error:
            logger.warning("Cannot check the job table: %s", error)
            connection.close()
        time.sleep(settings.JOB_SILENCE_SECONDS / 6)
    os.kill(os.getpid(), signal.SIGTERM)
