"""A throwaway home. Importing this module sets Django up on it, so import it before any of the app's modules."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable
from itertools import islice
from multiprocessing import current_process
from pathlib import Path
from typing import Any

import django

# A process that the predictor spawns imports the benchmark again, and shares its parent's home.
_SPAWNED = current_process().name != "MainProcess"
FOLDER = Path(os.environ["LEGALAI_HOME"] if _SPAWNED else tempfile.mkdtemp(prefix="legalai-benchmark-"))
if not _SPAWNED:
    atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
os.environ.update(LEGALAI_HOME=str(FOLDER), LEGALAI_STARTER_MODEL="0", DJANGO_SETTINGS_MODULE="legalai.settings")
os.environ.update(DATABASE_URL="", REDIS_URL="", LEGALAI_FILES="")
os.environ.pop("LEGALAI_STORAGE", None)
django.setup()

# ruff: noqa: E402
from annotation.cases.importing import store_records
from annotation.cases.models import Batch, Split
from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord
from annotation.predictions.models import ModelVersion
from legalai.setup import prepare_home
from worker.jobs.runner import run_job
from worker.jobs.services import queue_job
from worker.models import Job, JobState
from worker.training.services import draft_training

prepare_home(migrate=not _SPAWNED)


def read_records(paths: Iterable[Path]) -> list[CaseRecord]:
    return [record for path in paths for record in read_path(path) if isinstance(record, CaseRecord)]


def store(records: Iterable[CaseRecord], split: Split) -> None:
    batch, remaining = Batch.objects.create(name="benchmark"), iter(records)
    while chunk := list(islice(remaining, 1000)):
        store_records(records=chunk, batch=batch, split=split)


def finish(job: Job) -> Job:
    """Does in this process what a worker would."""
    run_job(queue_job(job).pk)
    job.refresh_from_db()
    if job.state != JobState.SUCCEEDED:
        raise SystemExit(job.error)
    return job


def finish_waiting_jobs() -> None:
    for job in Job.objects.filter(state=JobState.QUEUED).order_by("pk"):
        finish(job)


def train(**parameters: Any) -> ModelVersion:
    return ModelVersion.objects.get(pk=finish(draft_training(**parameters, author=None)).result["version"])
