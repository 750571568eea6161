import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.cases.models import Case
from annotation.predictions.services import predict_cases


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 8),
        ("charge=盗窃", 2),
        ("charge=盗窃罪", 2),
        ("article=133-1", 2),
        ("article=第一百三十三条之一", 2),
        ("charge=盗窃&article=266", 0),
        ("q=木棍", 2),
        ("status=reviewed", 0),
        ("term=5", 2),
    ],
)
def test_filters(api_for, analyst, add_cases, query, count):
    add_cases(8)
    reply = api_for(analyst).get(f"/api/v1/cases/?{query}").json()
    assert reply["count"] == len(reply["results"]) == count


@pytest.mark.parametrize("query", ["charge=偷菜", "status=lost", "q=%00", "min_confidence=2", f"batch={10**30}"])
def test_a_bad_filter_is_named(api_for, analyst, query):
    reply = api_for(analyst).get(f"/api/v1/cases/?{query}")
    assert (reply.status_code, list(reply.json())) == (400, [query.partition("=")[0]])


def test_court_prediction_and_review_stay_apart(api_for, analyst, add_cases, live_model):
    [case] = add_cases(1)
    predict_cases(cases=[case], version=live_model)
    api = api_for(analyst)
    before = api.get(f"/api/v1/cases/{case.pk}/").json()
    api.post(f"/api/v1/cases/{case.pk}/reviews/", {"charges": ["抢夺"], "base_revision": 0})
    after = api.get(f"/api/v1/cases/{case.pk}/").json()
    assert (after["labels"]["charges"], after["labels"]["articles"]) == (["抢夺"], ["267"])
    assert after["court_labels"]["charges"] == ["盗窃"]
    assert after["prediction"] == before["prediction"]
    assert after["prediction"]["version"] == live_model.pk


def test_the_number_of_queries_does_not_depend_on_the_rows(api_for, analyst, add_cases, live_model):
    predict_cases(cases=add_cases(20), version=live_model)
    api = api_for(analyst)
    assert api.post("/api/v1/cases/accept/").json() == {"count": 20}
    counts = []
    for size in (1, 20):
        with CaptureQueriesContext(connection) as queries:
            assert len(api.get(f"/api/v1/cases/?page_size={size}").json()["results"]) == size
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_export_holds_what_the_filter_selects_in_import_order(api_for, analyst, add_cases):
    cases = add_cases(8)
    reply = api_for(analyst).get("/api/v1/cases/export/?format=cail&charge=诈骗&sort=-id")
    assert [json.loads(line)["fact"] for line in reply.getvalue().splitlines()] == [cases[3].fact, cases[7].fact]


def test_an_export_loses_no_case_between_its_chunks(api_for, analyst, add_cases, monkeypatch):
    monkeypatch.setattr("annotation.cases.chunks.CHUNK_SIZE", 2)
    monkeypatch.setattr("annotation.cases.chunks._IDS_AHEAD", 5)
    cases = add_cases(12)
    lines = api_for(analyst).get("/api/v1/cases/export/").getvalue().splitlines()
    assert [json.loads(line)["fact"] for line in lines] == [case.fact for case in cases]


def test_deletion_needs_the_right_count_and_no_misspelt_filter(api_for, admin, add_cases):
    add_cases(8)
    api = api_for(admin)
    assert api.post("/api/v1/cases/delete/?charge=盗窃", {"count": 3}).status_code == 400
    assert api.post("/api/v1/cases/delete/?chrage=盗窃", {"count": 8}).status_code == 400
    assert api.post("/api/v1/cases/delete/?charge=盗窃", {"count": 2}).json() == {"count": 2}
    assert Case.objects.count() == 6


def test_the_overview_has_the_home_pages_figures(api_for, analyst, add_cases):
    add_cases(8)
    api = api_for(analyst)
    api.post("/api/v1/cases/accept/?charge=盗窃")
    reply = api.get("/api/v1/overview/").json()
    assert (reply["cases"]["total"], reply["cases"]["reviewed"], sum(reply["reviews_per_day"].values())) == (8, 2, 2)
