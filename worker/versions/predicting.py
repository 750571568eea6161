"""Predicts stored cases with the live model, in ranges that any number of workers can share."""

from contextlib import closing

from django.db import transaction
from django.db.models import Max, Min, QuerySet

from annotation.accounts.models import User
from annotation.cases.chunks import in_chunks
from annotation.cases.models import Case, CaseState
from annotation.predictions.services import live_version, predict_in_chunks
from worker.jobs.attempt import Attempt
from worker.jobs.services import create_job, queue_job
from worker.models import JobKind, Stage

IDS_PER_JOB = 25_000  # about a minute, beside the seconds that starting its processes takes
CHUNK_SIZE = 128


@transaction.atomic
def queue_predictions(*, cases: QuerySet[Case], author: User | None) -> None:
    bounds = cases.aggregate(first=Min("pk"), last=Max("pk"))
    if bounds["first"] is None or live_version() is None:
        return
    for first in range(bounds["first"], bounds["last"] + 1, IDS_PER_JOB):
        parameters = {"first": first, "last": min(first + IDS_PER_JOB - 1, bounds["last"])}
        queue_job(create_job(kind=JobKind.PREDICT, parameters=parameters, author=author))


def run_prediction(attempt: Attempt) -> None:
    """Repeatable: it passes over the cases that already show the live version's prediction."""
    version = live_version()
    if version is None:
        return
    in_range = CaseState.objects.filter(pk__gte=attempt.job.parameters["first"], pk__lte=attempt.job.parameters["last"])
    waiting = in_range.exclude(prediction__version=version).only("pk")
    total, done = waiting.count(), 0
    cases = Case.objects.only("fact", "defendant")
    chunks = (list(cases.filter(pk__in=[state.pk for state in states])) for states in in_chunks(waiting, CHUNK_SIZE))
    with closing(predict_in_chunks(chunks=chunks, version=version)) as stored:
        for count in stored:
            done += count
            attempt.report(Stage.PREDICTING, done / max(total, done))
            attempt.check()
            if live_version() != version:
                attempt.log("Another version went live. Its own jobs predict the rest.")
                break
    attempt.save_result(version=version.pk, predicted=done)
