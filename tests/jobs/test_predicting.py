import pytest
import torch

from annotation.cases.models import Case
from annotation.formats.records import CaseRecord
from annotation.predictions.services import predict_cases
from predictor import inference
from worker.jobs.runner import run_job
from worker.models import Job, JobState
from worker.versions import predicting


@pytest.mark.django_db(transaction=True)  # the heartbeat has a connection of its own
def test_each_case_gets_its_own_prediction_when_processes_share_a_job(add_cases, live_model, monkeypatch):
    cases = add_cases([CaseRecord(f"被告人赵某窃得现金{1000 + number}元。") for number in range(60)])
    predict_cases(cases=cases[::4], version=live_model)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(inference, "_CHUNK", 3)
    monkeypatch.setattr(predicting, "CHUNK_SIZE", 7)
    predicting.queue_predictions(cases=Case.objects.all(), author=None)
    job = Job.objects.get()
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result["predicted"]) == (JobState.SUCCEEDED, 45)
    shown = Case.objects.order_by("pk").values_list("state__prediction__result", flat=True)
    assert [result["quantities"][0]["value"] for result in shown] == list(range(1000, 1060))
