import errno
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import OperationalError, connection

from legalai.logs import JsonFormatter
from tests.services import wait_until
from worker.jobs import attempt as attempts
from worker.jobs import runner, watchdog
from worker.jobs.attempt import JobError
from worker.jobs.runner import run_job
from worker.jobs.services import cancel_job, create_job, queue_job
from worker.jobs.watchdog import MAX_LOSSES, Watchdog
from worker.models import Job, JobKind, JobState

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def job(analyst):
    return Job.objects.create(kind=JobKind.PREDICT, author=analyst)


@pytest.fixture
def run(job, monkeypatch):
    """Runs the job with `handler` as its work, and gives the job's row as it then stands."""
    monkeypatch.setattr(attempts, "HEARTBEAT_SECONDS", 0.01)

    def run_with(handler):
        monkeypatch.setitem(runner._HANDLERS, job.kind, handler)
        run_job(job.pk)
        return Job.objects.get(pk=job.pk)

    return run_with


@pytest.fixture
def silent(settings):
    """A watchdog for which any job that is running has been silent for too long."""
    settings.JOB_SILENCE_SECONDS = 0
    return Watchdog(JobKind.values)


def raising(error):
    def handler(attempt):
        raise error

    return handler


def until_stopped(attempt):
    wait_until(attempt.check, "the job to be stopped", seconds=60, pause=0.01)


def test_a_job_delivered_many_times_at_once_and_again_later_runs_once(job, run):
    runs, together = [], threading.Barrier(4)

    def deliver(_):
        together.wait()
        run(runs.append)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(deliver, range(4)))
    ended = run(runs.append)
    assert (len(runs), ended.state, ended.attempt, ended.progress) == (1, JobState.SUCCEEDED, 1, 1)


def test_a_waiting_job_that_is_cancelled_never_runs(job, run, analyst):
    cancel_job(job=job, user=analyst)
    assert run(raising(AssertionError())).state == JobState.CANCELLED


def test_a_running_job_that_is_cancelled_stops_and_keeps_its_work(job, run, admin):
    def handler(attempt):
        attempt.save_result(done=3)
        cancel_job(job=job, user=admin)
        until_stopped(attempt)

    ended = run(handler)
    assert (ended.state, ended.result) == (JobState.CANCELLED, {"done": 3})


def test_only_its_author_or_an_admin_cancels_a_job(job, reviewer):
    with pytest.raises(PermissionDenied):
        cancel_job(job=job, user=reviewer)


@pytest.mark.parametrize(
    ("error", "state", "cause"),
    [
        (JobError("No labelled case."), JobState.FAILED, "No labelled case."),
        (OSError(errno.ENOSPC, "No space left on device"), JobState.FAILED, "No space left on device"),
        (MemoryError(), JobState.CRASHED, "MemoryError"),
    ],
)
def test_an_error_ends_the_job_with_its_cause(run, error, state, cause):
    ended = run(raising(error))
    assert (ended.state, cause in ended.error, ended.finished_at is None) == (state, True, False)


def test_the_log_of_a_crash_holds_no_case_text(run, caplog):
    run(raising(ValueError("被告人赵某")))
    entry = json.loads(JsonFormatter().format(caplog.records[-1]))
    assert (entry["exception"], "赵某" in str(entry)) == ("ValueError", False)


def test_a_failing_database_gets_a_few_tries(run):
    ends = [run(raising(OperationalError("disk is full\nDETAIL: 赵某"))) for _ in range(MAX_LOSSES)]
    assert [each.state for each in ends] == [JobState.QUEUED] * (MAX_LOSSES - 1) + [JobState.FAILED]
    assert ends[-1].error == "The database failed: disk is full"


def test_a_worker_that_is_stopped_hands_its_job_back(run, monkeypatch):
    monkeypatch.setattr(attempts, "shutting_down", threading.Event())
    attempts.shutting_down.set()
    ended = run(until_stopped)
    assert (ended.state, ended.losses) == (JobState.QUEUED, 0)


def test_a_job_whose_worker_keeps_dying_ends_as_crashed(job, silent):
    states = []
    for _ in range(MAX_LOSSES):
        Job.objects.update(state=JobState.RUNNING)
        silent.recover_lost_jobs()
        states.append(Job.objects.get().state)
    assert states == [JobState.QUEUED] * (MAX_LOSSES - 1) + [JobState.CRASHED]
    assert "The worker died" in Job.objects.get().error


def test_a_cancelled_job_whose_worker_died_is_not_started_again(job, silent):
    Job.objects.update(state=JobState.RUNNING, cancel_requested=True)
    silent.recover_lost_jobs()
    assert Job.objects.get().state == JobState.CANCELLED


def test_a_heartbeat_keeps_a_job_for_however_long_it_runs(run, settings):
    now = [0]
    dog = Watchdog(JobKind.values, clock=lambda: now[0])

    def handler(attempt):
        for _ in range(3):
            dog.recover_lost_jobs()
            now[0] += 2 * settings.JOB_SILENCE_SECONDS
            beat = Job.objects.get().heartbeat_at
            wait_until(Job.objects.filter(heartbeat_at__gt=beat).exists, seconds=60, pause=0.01)

    ended = run(handler)
    assert (ended.state, ended.losses) == (JobState.SUCCEEDED, 0)


def test_a_worker_that_was_given_up_for_dead_stores_nothing_more(job, run):
    def stalled(attempt):
        Job.objects.update(state=JobState.QUEUED)
        runner._claim(job.pk, JobState.QUEUED)
        attempt.save_result(stale=True)

    row = run(stalled)
    assert (row.state, row.attempt, row.result) == (JobState.RUNNING, 2, {})


def test_a_job_that_the_broker_never_got_is_sent_again_to_its_own_queue(monkeypatch):
    from worker.celery import app

    monkeypatch.setattr(app, "send_task", lambda *_, **__: raising(ConnectionError())(None))
    lost = queue_job(create_job(kind=JobKind.TRAIN, parameters={}, author=None))
    sent = []
    monkeypatch.setattr(watchdog, "send_job", sent.append)
    Watchdog([JobKind.IMPORT]).resend_waiting_jobs()
    assert sent == []
    Watchdog([JobKind.TRAIN]).resend_waiting_jobs()
    assert sent == [lost]
