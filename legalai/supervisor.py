"""A laptop's workers: one per queue, started again if they die."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from worker.jobs.presence import announce
from worker.models import JobKind, WorkerPresence

_GRACE_SECONDS = 10


@contextmanager
def local_workers() -> Iterator[None]:
    announce(JobKind.values)  # they take a moment to start, which is no cause for the "no worker" banner
    stop = threading.Event()
    threads = [threading.Thread(target=_keep_running, args=[queue, stop]) for queue in JobKind.values]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        WorkerPresence.objects.all().delete()


def _keep_running(queue: str, stop: threading.Event) -> None:
    # The pause lets the web server answer first, and keeps a worker that cannot start from spinning.
    while not stop.wait(1):
        process = subprocess.Popen(
            [sys.executable, "-m", "legalai", "worker", "--queue", queue, "--parent", str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            cwd=Path(__file__).parents[1],
            env=os.environ | {"LEGALAI_HOME": str(settings.HOME)},
            process_group=0,  # Ctrl-C reaches only us, so that a job is paused and not cancelled
        )
        while process.poll() is None and not stop.wait(0.5):
            pass
        process.terminate()
        try:
            process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
