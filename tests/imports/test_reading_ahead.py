import sys
import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.cases.models import Batch, Case
from annotation.cases.search import Matches
from tests.fiction import cail_line, fictional_records
from worker.imports import job as import_job
from worker.imports.services import draft_upload, start_import
from worker.jobs.attempt import JobInterruptedError
from worker.jobs.runner import run_job
from worker.models import JobState

pytestmark = pytest.mark.django_db(transaction=True)

RECORDS = fictional_records(11)


def interrupted_once(function, at_call):
    calls = []

    def replacement(*args, **kwargs):
        result = function(*args, **kwargs)
        calls.append(None)
        if len(calls) == at_call:
            raise JobInterruptedError
        return result

    return replacement


@pytest.mark.parametrize(("step", "at_call"), [("store_drafts", 3), ("Draft.label", 8)])
def test_an_import_stopped_in_either_thread_goes_on_from_its_last_chunk(analyst, monkeypatch, step, at_call):
    monkeypatch.setattr(import_job, "CHUNK_SIZE", 3)
    original = import_job.Draft.label if step == "Draft.label" else import_job.store_drafts
    monkeypatch.setattr(f"worker.imports.job.{step}", interrupted_once(original, at_call))
    file = SimpleUploadedFile("a.jsonl", "".join(map(cail_line, RECORDS)).encode())
    job = start_import(job=draft_upload(files=[file], author=analyst))
    threads, usual_turn = set(threading.enumerate()), sys.getswitchinterval()

    run_job(job.pk)
    assert Case.objects.count() == Batch.objects.get().size == 6
    assert set(threading.enumerate()) <= threads
    assert sys.getswitchinterval() == pytest.approx(usual_turn, rel=0.01)

    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result["added"], job.result["duplicate"]) == (JobState.SUCCEEDED, 11, 0)
    assert list(Case.objects.order_by("pk").values_list("fact", flat=True)) == [each.fact for each in RECORDS]
    assert len(Matches("云溪县")) == Batch.objects.get().size == 11
