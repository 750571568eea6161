from dataclasses import replace

import pytest
from django.utils import timezone

from annotation.cases.models import Case, CaseState
from annotation.formats.records import CaseRecord, Labels
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import live_predictor
from annotation.reviews.services import save_review
from predictor.schema import Fact
from tests.fiction import fictional_records
from tests.waiting_jobs import run_waiting_jobs
from worker.jobs.runner import run_job
from worker.models import Job, JobState
from worker.training.services import draft_training
from worker.versions.predicting import queue_predictions

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_quick_update_learns_reviews_and_no_unconfirmed_prediction(api_for, admin, add_cases, live_model):
    facts = [f"被告人赵某为泄愤，在云溪县{number}号仓库泼洒汽油并点燃，火势蔓延至相邻民房。" for number in range(6)]
    for case in add_cases([CaseRecord(fact) for fact in facts], "train")[:4]:
        save_review(case=case, author=admin, labels=Labels(charges=("放火",), articles=("114",)), base_revision=0)
    add_cases(fictional_records(40, seed=2), "test")
    api = api_for(admin)
    job = api.post("/api/v1/jobs/", {"mode": "quick"}).json()
    run_waiting_jobs()
    version = ModelVersion.objects.get(pk=Job.objects.get(pk=job["id"]).result["version"])
    assert version.snapshot_summary["train"] == 4
    assert version.comparison["tasks"]["charge"]["new"] >= 0.9
    api.post(f"/api/v1/models/{version.pk}/promote/", {"accept_risk": True})
    assert live_predictor().predict([Fact(facts[-1])])[0]["charges"][0]["label"] == "放火"


def test_a_quick_update_needs_a_live_model_and_takes_no_recipe(api_for, client_for, admin):
    assert "needs a live model" in api_for(admin).post("/api/v1/jobs/", {"mode": "quick"}).text
    assert "Only a full run" in api_for(admin).post("/api/v1/jobs/", {"mode": "check", "epochs": 2}).text
    assert "needs a live model" in client_for(admin).post("/models/", {"mode": "quick"}).text
    assert not Job.objects.exists()


def test_a_doubt_ends_when_an_analyst_confirms_the_label(client_for, admin, add_cases):
    records = fictional_records(120, seed=4)
    records[0] = replace(records[0], labels=records[1].labels)
    wrong = add_cases(records)[0]

    def suspects():
        client_for(admin).post("/models/", {"mode": "check"})
        run_waiting_jobs()
        return list(CaseState.objects.filter(suspect=True).values_list("pk", "case__label_doubt__likelier_charge"))

    assert suspects() == [(wrong.pk, "盗窃")]
    assert "Suspect labels: 1." in client_for(admin).get(f"/jobs/{Job.objects.get().pk}/").text
    save_review(case=wrong, author=admin, labels=records[0].labels, base_revision=0)
    assert not CaseState.objects.filter(suspect=True).exists()
    assert suspects() == []


def test_a_cancelled_run_resumes_on_its_own_snapshot(api_for, admin, add_cases, settings):
    add_cases(40, "train")
    job = draft_training(recipe="dpcnn", epochs=12, changes=["text.segmenter=jieba"], author=admin)

    def cancel_after_an_epoch(stage, progress):
        if Job.objects.get(pk=job.pk).result.get("epochs"):
            raise KeyboardInterrupt

    run_job(job.pk, state=JobState.DRAFT, listener=cancel_after_an_epoch)
    job.refresh_from_db()
    checkpoints = settings.CACHE_DIR / "checkpoints" / str(job.pk)
    assert job.state == JobState.CANCELLED and list(checkpoints.glob("dpcnn-*.pt"))
    add_cases(fictional_records(5, seed=7), "train")
    assert api_for(admin).post(f"/api/v1/jobs/{job.pk}/resume/").json()["state"] == "queued"
    run_waiting_jobs()
    version = ModelVersion.objects.get()
    assert (version.snapshot_summary["train"], version.epochs[-1]["epoch"]) == (40, 12)
    assert len({event["epoch"] for event in version.epochs}) == len(version.epochs)
    assert not checkpoints.exists()
    assert api_for(admin).post(f"/api/v1/jobs/{job.pk}/resume/").status_code == 400


def test_a_failed_prediction_job_can_be_resumed(client_for, admin, add_cases, live_model):
    add_cases(3)
    queue_predictions(cases=Case.objects.all(), author=admin)
    Job.objects.update(state=JobState.FAILED, error="No space left on device", finished_at=timezone.now())
    page = f"/jobs/{Job.objects.get().pk}/"
    assert f"{page}resume/" in client_for(admin).get(page).text
    client_for(admin).post(f"{page}resume/")
    run_waiting_jobs()
    assert CaseState.objects.filter(prediction__version=live_model).count() == 3
