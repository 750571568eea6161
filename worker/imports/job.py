from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice

from django.db import transaction
from django.db.models import Count

from annotation.cases.importing import Outcome, store_records
from annotation.cases.models import Batch
from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord, Refusal
from worker.imports.uploads import local_source
from worker.jobs.attempt import Attempt, JobError
from worker.models import RefusedRecord, Stage
from worker.versions.predicting import queue_predictions

CHUNK_SIZE = 1000
LISTED_NOTES = 10
COUNTS = (*Outcome, "refused")


def run_import(attempt: Attempt) -> None:
    """A chunk and the counts so far commit together, so a new attempt goes on where the last one died."""
    job = attempt.job
    with transaction.atomic():
        batch = Batch.objects.filter(pk=job.result.get("batch")).first()
        if batch is None:
            batch = Batch.objects.create(name=", ".join(job.parameters["names"])[:255], author=job.author)
            attempt.save_result(batch=batch.pk, **dict.fromkeys(COUNTS, 0))
    if "paths" in job.parameters and job.attempt > 1:
        queue_predictions(cases=batch.cases.all(), author=job.author)
        # The files may have changed since, or be on another machine.
        raise JobError("The import command was stopped. Run it again: the cases that it stored count as duplicates.")
    counts = Counter({name: job.result[name] for name in COUNTS})
    unread = islice(_read(attempt), counts.total(), None)
    try:
        while chunk := list(islice(unread, CHUNK_SIZE)):
            records = [each for each in chunk if isinstance(each, CaseRecord)]
            refused = [RefusedRecord(job=job, **asdict(each)) for each in chunk if isinstance(each, Refusal)]
            with transaction.atomic():
                counts.update(store_records(records=records, batch=batch, split=job.parameters.get("split")))
                counts["refused"] += len(RefusedRecord.objects.bulk_create(refused))
                attempt.save_result(**counts)
        notes = batch.cases.exclude(note="").values("note").annotate(cases=Count("pk")).order_by("-cases", "note")
        attempt.save_result(notes=list(notes[:LISTED_NOTES]))
    finally:
        queue_predictions(cases=batch.cases.all(), author=job.author)


def _read(attempt: Attempt) -> Iterator[CaseRecord | Refusal]:
    names = attempt.job.parameters["names"]
    for number, name in enumerate(names):

        def report(fraction: float, done: int = number) -> None:
            attempt.report(Stage.READING, (done + fraction) / len(names))

        with local_source(attempt.job, number) as path:
            for each in read_path(path, name=name, columns=attempt.job.parameters.get("columns"), on_progress=report):
                attempt.check()
                yield each
