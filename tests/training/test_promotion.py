import random
from dataclasses import replace

import pytest

from annotation.accounts.models import Action, AuditEvent
from annotation.cases.models import CaseState
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import live_version
from annotation.reviews.models import Review
from tests.fiction import fictional_records
from tests.waiting_jobs import run_waiting_jobs
from worker.models import Job, JobState
from worker.versions.comparison import compare, summarise
from worker.versions.services import stored_version


@pytest.mark.django_db(transaction=True)
def test_a_version_trained_on_shuffled_labels_needs_a_logged_choice(api_for, client_for, admin, add_cases, live_model):
    records = fictional_records(60, seed=1)
    shuffled = random.Random(0).sample([record.labels for record in records], len(records))
    add_cases([replace(record, labels=labels) for record, labels in zip(records, shuffled, strict=True)], "train")
    add_cases(fictional_records(60, seed=2), "test")
    api = api_for(admin)
    job = api.post("/api/v1/jobs/", {"recipe": "fusion", "epochs": 1}).json()
    run_waiting_jobs()
    version = api.get(f"/api/v1/jobs/{job['id']}/").json()["result"]["version"]
    assert api.get(f"/api/v1/models/{version}/").json()["comparison"]["verdict"] == "worse"
    assert "worse than the live one" in client_for(admin).get(f"/models/{version}/").text
    assert api.post(f"/api/v1/models/{version}/promote/").status_code == 400
    assert live_version() == live_model

    api.post("/api/v1/cases/accept/")
    reviews = list(Review.objects.values())
    assert api.post(f"/api/v1/models/{version}/promote/", {"accept_risk": True}).json()["status"] == "live"
    run_waiting_jobs()
    assert "worse" in AuditEvent.objects.get(action=Action.PROMOTION).detail["despite"]
    assert "worse" not in client_for(admin).get("/audit/", headers={"Accept-Language": "zh-hans"}).text
    assert set(CaseState.objects.values_list("prediction__version", flat=True)) == {version}
    assert list(Review.objects.values()) == reviews

    client_for(admin).post(f"/models/{live_model.pk}/promote/")
    run_waiting_jobs()
    assert set(CaseState.objects.values_list("prediction__version", flat=True)) == {live_model.pk}


def test_cases_that_a_version_trained_on_are_not_compared(add_cases, live_model, tiny_bundle):
    add_cases(fictional_records(40, seed=99) + fictional_records(5, seed=3), "test")
    comparison = compare(stored_version(tiny_bundle), live_model, lambda fraction: None)
    assert (comparison["verdict"], comparison["cases"]) == ("too_few", 5)


@pytest.mark.parametrize(("fixed", "broken", "verdict"), [(20, 2, "better"), (6, 5, "similar"), (2, 20, "worse")])
def test_only_a_clear_difference_gives_a_verdict(fixed, broken, verdict):
    pairs = [(False, True)] * fixed + [(True, False)] * broken + [(True, True)] * 100
    examples = [{"id": number, "charges": ["盗窃" if new else "诈骗"]} for number, (_, new) in enumerate(pairs)]
    found = summarise(examples, *([{"charge": pair[side]} for pair in pairs] for side in (0, 1)))
    assert found["verdict"] == verdict
    assert (found["better_charges"], found["worse_charges"]) == ([("盗窃", fixed)], [("诈骗", broken)])
    assert found["broken"]["cases"] == list(range(fixed, fixed + broken))


@pytest.mark.django_db(transaction=True)
def test_training_with_no_labelled_case_fails_with_the_cause(api_for, admin):
    job = api_for(admin).post("/api/v1/jobs/", {}).json()
    run_waiting_jobs()
    failed = Job.objects.get(pk=job["id"])
    assert (failed.state, "no labelled case" in failed.error) == (JobState.FAILED, True)
    assert not ModelVersion.objects.exists()
