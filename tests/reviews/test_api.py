import json

import pytest

from annotation.formats.records import CaseRecord, Labels
from annotation.reviews.models import Review
from annotation.reviews.services import set_double_review_percent
from tests.reviews.predictions import BRIBERY, give_prediction


@pytest.fixture
def api(api_for, analyst):
    return api_for(analyst)


@pytest.fixture
def url(add_cases):
    return f"/api/v1/cases/{add_cases(1)[0].pk}/"


def test_omitted_fields_keep_the_current_labels_and_articles_follow_charges(api, url):
    evidence = [{"element": "behavior", "start": 0, "end": 4}]
    first = {"base_revision": 0, "charges": ["诈骗罪"], "evidence": evidence, "unstated": ["target", "behavior"]}
    assert api.post(f"{url}reviews/", first).status_code == 201
    entry = api.post(f"{url}reviews/", {"base_revision": 1, "fine": 500}).json()
    assert entry["labels"] == {
        "charges": ["诈骗"],
        "articles": ["266"],
        "months": 8,
        "penalty_kind": None,
        "suspension_months": None,
        "fine": 500,
        "not_guilty": False,
        "evidence": evidence,
    }
    assert (entry["unstated"], entry["author"]) == (["target"], "analyst")
    assert [each["revision"] for each in api.get(f"{url}reviews/").json()] == [1, 2]


def test_a_prediction_is_not_taken_over_unasked(api, add_cases):
    [case] = add_cases([CaseRecord(BRIBERY)])
    give_prediction(case)
    reply = api.post(f"/api/v1/cases/{case.pk}/reviews/", {"base_revision": 0})
    assert (reply.status_code, list(reply.json())) == (400, ["charges"])


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"charges": ["盗窃"]},
        {"base_revision": 0, "charges": ["偷菜"]},
        {"base_revision": 0, "charges": []},
        {"base_revision": 0, "evidence": [{"element": "behavior", "start": 0, "end": 10**30}]},
        {"base_revision": 0, "unstated": ["motive"]},
        {"base_revision": 0, "comment": "a\0b"},
        {"base_revision": 0, "months": 12, "penalty_kind": "life"},
    ],
)
def test_bad_reviews_get_400(api, url, body):
    assert api.post(f"{url}reviews/", body).status_code == 400
    assert not Review.objects.exists()


@pytest.mark.parametrize(("path", "body"), [("reviews", {}), ("flag", {"comment": "?"}), ("revert", {"revision": 0})])
def test_a_stale_write_gets_409_with_the_other_version(api, api_for, reviewer, url, path, body):
    api_for(reviewer).post(f"{url}reviews/", {"base_revision": 0, "charges": ["诈骗"]})
    reply = api.post(f"{url}{path}/", body | {"base_revision": 0})
    now = reply.json()
    assert (reply.status_code, now["revision"], now["labels"]["charges"]) == (409, 1, ["诈骗"])
    assert now["history"][0]["author"] == "reviewer"


def test_flag_and_revert(api, api_for, make_user, url):
    assert api.post(f"{url}flag/", {"base_revision": 0, "comment": "cut short"}).json()["labels"] is None
    back = {"base_revision": 1, "revision": 0}
    assert api_for(make_user("other")).post(f"{url}revert/", back).status_code == 403
    assert api.post(f"{url}revert/", back).json()["restores"] == 0
    assert api.get(url).json()["status"] == "unreviewed"


def test_the_queue_takes_filters_and_respects_skips_and_claims(api, api_for, reviewer, add_cases):
    fraud = add_cases(4)[3]
    queue, url = "/api/v1/queue/next/?charge=诈骗", f"/api/v1/cases/{fraud.pk}/"
    assert api.get(queue).json()["id"] == api.post(queue).json()["id"] == fraud.pk
    assert api_for(reviewer).post(f"{url}claim/").json() == {"held_by": "analyst"}
    assert api.post(f"{url}claim/").json() == {"held_by": None}
    api.post(f"{url}skip/")
    assert api.get(queue).status_code == 204
    api.delete(f"{url}skip/")
    assert api.get(queue).json()["text"] == fraud.fact
    assert api.get("/api/v1/queue/next/?charge=偷菜").status_code == 400


def test_a_filter_that_selects_reviewed_cases_can_be_worked_through(api, api_for, reviewer, analyst, url):
    api.post(f"{url}reviews/", {"base_revision": 0})
    assert api_for(reviewer).get("/api/v1/queue/next/").status_code == 204
    assert api_for(reviewer).get(f"/api/v1/queue/next/?reviewer={analyst.pk}").status_code == 200


def test_nothing_gives_away_a_first_review(api, api_for, client_for, admin, add_cases):
    case, twin = add_cases([CaseRecord(BRIBERY + end, labels=Labels(("行贿",))) for end in ("", "又")])
    give_prediction(case)
    give_prediction(twin, {"放火": 0.9, "行贿": 0.1})
    set_double_review_percent(percent=100, user=admin)
    url = f"/api/v1/cases/{case.pk}/"
    first = {"base_revision": 0, "charges": ["放火"], "months": 77, "comment": "秘密"}
    assert api.post(f"{url}reviews/", first).json()["kind"] == "first"
    assert api.post(f"{url}reviews/", {"base_revision": 1}).json()["labels"]["charges"] == ["放火"]

    other, browser = api_for(admin), client_for(admin)
    replies = [other.get(each) for each in (url, f"{url}reviews/", f"{url}similar/", "/api/v1/queue/next/")]
    replies.append(other.post(f"{url}reviews/", {"base_revision": 0}))
    replies += [browser.get(f"/cases/{case.pk}/{each}", headers={"HX-Request": "true"}) for each in ("", "report/")]
    assert [each.status_code for each in replies] == [200, 200, 200, 200, 409, 200, 200]
    for reply in replies:
        for secret in ("放火", json.dumps("放火")[1:-1], "秘密", "6 years 5 months"):
            assert secret not in reply.content.decode()
    assert other.get(f"/api/v1/cases/{twin.pk}/similar/").json()["nearest"] == []
    assert other.post(f"{url}reviews/", {"base_revision": 2}).json()["labels"]["charges"] == ["行贿"]


@pytest.mark.parametrize("path", ["reviews", "flag", "revert", "skip", "claim"])
def test_writes_need_a_login_and_a_case(api, client, url, path):
    assert client.post(f"{url}{path}/").status_code == 401
    assert api.post(f"/api/v1/cases/999999/{path}/", {}).status_code == 404
