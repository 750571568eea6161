from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

import annotation.cases
from annotation.accounts.models import User
from annotation.cases.chunks import in_chunks
from annotation.cases.models import Batch
from annotation.cases.services import delete_batch
from annotation.causes import translated
from annotation.formats import reading
from annotation.formats.files import printable
from annotation.formats.limits import MAX_FILE_BYTES, size_in_words
from annotation.formats.writing import csv_chunks
from worker.imports.uploads import local_source, store_uploads
from worker.jobs.services import create_job, queue_job
from worker.models import Job, JobKind, JobState

SAMPLES = Path(annotation.cases.__file__).with_name("samples.jsonl")
_FILES_TO_TRY = 5


def draft_path_import(*, paths: Sequence[Path], split: str | None) -> Job:
    """For the command line only: no page or endpoint takes a path on the server."""
    # A name may be in another encoding than the system's, and a database takes only valid text.
    parameters = {
        "names": [printable(path.resolve().name) for path in paths],
        "paths": [quote(bytes(path.resolve())) for path in paths],
    }
    return create_job(kind=JobKind.IMPORT, parameters=parameters | {"split": split}, author=None)


def draft_upload(*, files: Sequence["File[Any]"], author: User) -> Job:
    if not files:
        raise ValidationError({"files": _("Choose at least one file.")})
    for file in files:
        if file.size > MAX_FILE_BYTES:
            message = _("%(name)s is larger than the limit of %(limit)s.")
            raise ValidationError({"files": message % {"name": file.name, "limit": size_in_words(MAX_FILE_BYTES)}})
    parameters = {"names": [file.name for file in files], "upload": store_uploads(files)}
    return create_job(kind=JobKind.IMPORT, parameters=parameters, author=author)


def import_samples(*, author: User) -> Job:
    with SAMPLES.open("rb") as stream:
        return start_import(job=draft_upload(files=[File(stream, name="fictional-samples.jsonl")], author=author))


def preview_upload(*, job: Job, number: int = 0, columns: Mapping[str, str] | None = None) -> reading.Preview:
    _require_draft(job)
    _check_columns(columns)
    if not 0 <= number < len(job.parameters["names"]):
        raise ValidationError({"file": _("This import has no such file.")})
    with local_source(job, number) as path:
        return reading.preview(path, name=job.parameters["names"][number], columns=columns)


def first_telling_preview(job: Job) -> tuple[int, reading.Preview]:
    """The first of the leading files that is a table, with its number; else the first that holds a case."""
    previews = []
    for number in range(min(len(job.parameters["names"]), _FILES_TO_TRY)):
        previews.append(found := preview_upload(job=job, number=number))
        if found.columns:
            return number, found
    return max(enumerate(previews), key=lambda numbered: bool(numbered[1].records))


@transaction.atomic
def start_import(*, job: Job, split: str | None = None, columns: Mapping[str, str] | None = None) -> Job:
    job = Job.objects.select_for_update().get(pk=job.pk)
    _require_draft(job)
    _check_columns(columns)
    job.parameters |= {"split": split, "columns": columns}
    job.save(update_fields=["parameters"])
    return queue_job(job)


def undo_import(*, job: Job, user: User) -> int:
    """Delete the cases that the import added, with their reviews. Gives their number."""
    if job.is_active:
        raise ValidationError(_("This import is still running. Cancel it first."))
    batch = Batch.objects.filter(pk=job.result.get("batch")).first()
    deleted = delete_batch(batch=batch, user=user) if batch else 0
    job.refused.all().delete()
    job.result["undone"] = True
    job.save(update_fields=["result"])
    return deleted


def refused_as_csv(job: Job) -> Iterator[bytes]:
    rows = ((row.file, row.line, translated(row.cause)) for chunk in in_chunks(job.refused.all()) for row in chunk)
    return csv_chunks(("file", "line", "cause"), rows)


def import_job(job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id, kind=JobKind.IMPORT)


def _require_draft(job: Job) -> None:
    if job.state != JobState.DRAFT or "upload" not in job.parameters:
        raise ValidationError(_("This import has already been started or cancelled."))


def _check_columns(columns: Mapping[str, str] | None) -> None:
    if unknown := set((columns or {}).values()) - {"", *reading.FIELDS}:
        raise ValidationError({"columns": _("There is no field named “%(name)s”.") % {"name": min(unknown)}})
    if "\0" in "".join(columns or ()):
        raise ValidationError({"columns": _("A column's name holds a NUL character.")})
