import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts.services import create_token
from annotation.cases.models import CaseState
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predict_cases
from annotation.reviews.services import accept_cases
from tests.fiction import fictional_records
from worker.jobs.services import create_job
from worker.models import Job, JobKind, JobState

pytestmark = pytest.mark.django_db

PAGES = [
    "",
    "cases/",
    "cases/?q=被告人",
    "imports/",
    "models/",
    "users/",
    "audit/",
    "account/",
    "articles/",
    "articles/264/",
]
LISTS = ["overview", "cases", "jobs", "models", "users", "audit", "tokens", "articles", "charges"]


def test_no_list_makes_more_queries_for_more_rows(admin, client_for, make_user, add_cases, live_model):
    def add_one_of_each(number):
        user, cases = make_user(f"user{number}"), add_cases(fictional_records(4, number))
        predict_cases(cases=cases, version=live_model)
        accept_cases(selection=CaseState.objects.filter(pk__in=[case.pk for case in cases[:2]]), author=user)
        create_token(user=admin, name=f"token{number}")
        ModelVersion.objects.create(recipe="ceen", bundle=f"bundles/{number}")
        for kind in (JobKind.IMPORT, JobKind.TRAIN):
            create_job(kind=kind, parameters={"names": ["fiction.jsonl"], "recipe": "ceen"}, author=user)
        Job.objects.update(state=JobState.FAILED)

    def counts():
        found = {}
        for url in [f"/{page}" for page in PAGES] + [f"/api/v1/{name}/" for name in LISTS]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200, url
            found[url] = len(queries)
        return found

    client = client_for(admin)
    add_one_of_each(0)
    few = counts()
    for number in (1, 2, 3):
        add_one_of_each(number)
    assert counts() == few
