from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts.models import User
from annotation.cases.chunks import in_chunks
from annotation.cases.models import Batch
from annotation.cases.services import delete_batch
from annotation.formats import reading
from annotation.formats.limits import MAX_FILE_BYTES, size_in_words
from annotation.formats.writing import csv_chunks
from worker.imports.uploads import local_source, store_uploads
from worker.jobs.services import create_job, queue_job
from worker.models import Job, JobKind, JobState


def draft_path_import(*, paths: Sequence[Path], split: str | None) -> Job:
    """For the command line only: no page or endpoint takes a path on the server."""
    parameters = {"names": [path.resolve().name for path in paths], "paths": [str(path.resolve()) for path in paths]}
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


def preview_upload(*, job: Job, number: int = 0, columns: Mapping[str, str] | None = None) -> "reading.Preview":
    _require_draft(job)
    with local_source(job, number) as path:
        return reading.preview(path, name=job.parameters["names"][number], columns=columns)


@transaction.atomic
def start_import(*, job: Job, split: str | None = None, columns: Mapping[str, str] | None = None) -> Job:
    job = Job.objects.select_for_update().get(pk=job.pk)
    _require_draft(job)
    if unknown := set((columns or {}).values()) - {"", *reading.FIELDS}:
        raise ValidationError({"columns": _("There is no field named “%(name)s”.") % {"name": min(unknown)}})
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
    rows = ((row.file, row.line, row.cause) for chunk in in_chunks(job.refused.all()) for row in chunk)
    return csv_chunks(("file", "line", "cause"), rows)


def _require_draft(job: Job) -> None:
    if job.state != JobState.DRAFT:
        raise ValidationError(_("This import has already been started or cancelled."))
