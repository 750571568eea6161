import pytest

from annotation.law.seed import load_seed


@pytest.fixture
def api(analyst, api_for):
    return api_for(analyst)


def test_articles_are_listed_and_searched(api):
    assert api.get("/api/v1/articles/").json()["count"] == len(load_seed().articles)
    (found,) = api.get("/api/v1/articles/", {"q": "危险驾驶", "chapter": 2}).json()["results"]
    assert (found["number"], found["charges"], found["edited"]) == ("133-1", ["危险驾驶"], [])
    assert api.get("/api/v1/articles/999/").status_code == 404


def test_add_a_class_use_it_and_merge_it(api):
    names = {"element": "behavior", "name_zh": "扒窃", "name_en": "Pickpocketing"}
    key = api.post("/api/v1/element-classes/", names).json()["key"]
    edit = {"elements": {"behavior": key}, "base_revision": api.get("/api/v1/articles/264/").json()["revision"]}
    article = api.post("/api/v1/articles/264/edits/", edit).json()
    assert (article["elements"]["behavior"], article["edited"], article["revision"]) == (key, ["behavior"], 1)
    assert api.post("/api/v1/articles/264/edits/", edit).status_code == 409
    (entry,) = api.get("/api/v1/articles/264/edits/").json()["results"]
    assert (entry["before"], entry["after"], entry["author"]) == ("stealing", key, "analyst")

    merge = {"element": "behavior", "key": key, "into": "stealing"}
    assert api.post("/api/v1/element-classes/merges/", merge).status_code == 201
    assert api.get("/api/v1/articles/264/").json()["elements"]["behavior"] == "stealing"
    classes = api.get("/api/v1/element-classes/?page_size=1000").json()["results"]
    assert [each["merged_into"] for each in classes if each["added"]] == ["stealing"]


def test_a_charge_shows_its_override(api):
    api.post(
        "/api/v1/articles/264/edits/", {"charge": "盗窃", "elements": {"criminal": "organisation"}, "base_revision": 0}
    )
    theft = next(
        each for each in api.get("/api/v1/charges/?page_size=1000").json()["results"] if each["name"] == "盗窃"
    )
    assert theft["overrides"] == {"criminal": "organisation"}
    assert (theft["elements"]["criminal"], theft["elements"]["behavior"]) == ("organisation", "stealing")


def test_a_misspelt_element_is_refused(api):
    reply = api.post("/api/v1/articles/264/edits/", {"elements": {"behaviour": "stealing"}, "base_revision": 0})
    assert reply.status_code == 400
    assert "behaviour" in reply.text
