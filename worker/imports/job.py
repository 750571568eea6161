import sys
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice, takewhile

from django.db import transaction
from django.db.models import Count
from django.utils import translation

from annotation.cases.importing import Draft, Outcome, store_drafts
from annotation.cases.inserting import let_log_restart
from annotation.cases.models import Batch
from annotation.cases.search import settle_index
from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord, Refusal
from worker.imports.uploads import local_source
from worker.jobs.attempt import Attempt, JobError
from worker.models import RefusedRecord, Stage
from worker.versions.predicting import queue_predictions

CHUNK_SIZE = 1000
LISTED_NOTES = 10
COUNTS = (*Outcome, "refused")
_READER_TURN_SECONDS = 0.0002  # the database stands idle for this long after each statement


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
        with _chunks_ahead(Draft(each) if isinstance(each, CaseRecord) else each for each in unread) as chunks:
            for chunk in chunks:
                drafts = [each for each in chunk if isinstance(each, Draft)]
                refused = [RefusedRecord(job=job, **asdict(each)) for each in chunk if isinstance(each, Refusal)]
                with transaction.atomic():
                    counts.update(store_drafts(drafts=drafts, batch=batch, split=job.parameters.get("split")))
                    counts["refused"] += len(RefusedRecord.objects.bulk_create(refused))
                    attempt.save_result(**counts)
                let_log_restart()
        settle_index()
        notes = batch.cases.exclude(note="").values("note").annotate(cases=Count("pk")).order_by("-cases", "note")
        attempt.save_result(notes=list(notes[:LISTED_NOTES]))
    finally:
        queue_predictions(cases=batch.cases.all(), author=job.author)


@contextmanager
def _chunks_ahead(results: Iterator[Draft | Refusal]) -> Iterator[Iterator[list[Draft | Refusal]]]:
    """A second thread reads each chunk while the database stores the one before it."""
    stopped, usual_turn = threading.Event(), sys.getswitchinterval()
    wanted = takewhile(lambda _: not stopped.is_set(), results)

    @translation.override(translation.get_language())
    def read_chunk() -> list[Draft | Refusal]:
        return list(islice(wanted, CHUNK_SIZE))

    def chunks() -> Iterator[list[Draft | Refusal]]:
        coming = reader.submit(read_chunk)
        while chunk := coming.result():
            coming = reader.submit(read_chunk)
            yield chunk

    with ThreadPoolExecutor(1) as reader:
        sys.setswitchinterval(_READER_TURN_SECONDS)
        try:
            yield chunks()
        finally:
            stopped.set()
            sys.setswitchinterval(usual_turn)


def _read(attempt: Attempt) -> Iterator[CaseRecord | Refusal]:
    names = attempt.job.parameters["names"]
    for number, name in enumerate(names):

        def report(fraction: float, done: int = number) -> None:
            attempt.report(Stage.READING, (done + fraction) / len(names))

        with local_source(attempt.job, number) as path:
            for each in read_path(path, name=name, columns=attempt.job.parameters.get("columns"), on_progress=report):
                attempt.check()
                yield each
