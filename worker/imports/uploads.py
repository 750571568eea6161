"""Uploaded files wait in the file storage from their preview until their import ends."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation.folders import delete_folder, download_file, new_folder, scratch_folder
from worker.models import ACTIVE, Job, JobKind, JobState

DRAFT_LIFETIME = timedelta(days=1)


def store_uploads(files: Sequence["File[Any]"]) -> str:
    """Stored by number, since a user's file name is no safe path."""
    folder = new_folder("uploads")
    for number, file in enumerate(files):
        default_storage.save(f"{folder}/{number}", file)
    return folder


@contextmanager
def local_source(job: Job, number: int) -> Iterator[Path]:
    """The job's file of that number, on this machine."""
    if "upload" not in job.parameters:
        yield Path(os.fsdecode(unquote_to_bytes(job.parameters["paths"][number])))
        return
    with scratch_folder() as scratch:
        download_file(f"{job.parameters['upload']}/{number}", scratch / "upload")
        yield scratch / "upload"


def discard_old_uploads() -> None:
    imports = Job.objects.filter(kind=JobKind.IMPORT)
    abandoned = imports.filter(state=JobState.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFETIME)
    if abandoned.exists():
        abandoned.update(state=JobState.CANCELLED, finished_at=timezone.now())
    for job in imports.filter(parameters__has_key="upload").exclude(state__in=[JobState.DRAFT, *ACTIVE]):
        delete_folder(job.parameters.pop("upload"))
        job.save(update_fields=["parameters"])
