import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.law import services
from annotation.law.catalog import CurrentCatalog
from annotation.law.exchange import export_catalog, import_catalog
from annotation.law.models import AddedClass, ClassMerge, ElementEdit

EMPTY = {"element_classes": [], "articles": {}, "charges": {}}
NEW_CLASS = {"element": "target", "key": "k", "name_zh": "新", "name_en": "New", "added": True, "merged_into": None}


def upload(client, content):
    return client.post("/articles/catalog/", {"file": SimpleUploadedFile("catalog.json", content)})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_an_export_rebuilds_the_catalog_in_a_fresh_home(admin, client_for, encoding):
    key = services.add_class(element="behavior", name_zh="扒窃", name_en="Pickpocketing", author=admin).key
    services.edit_elements(article="264", elements={"behavior": key}, base_revision=0, author=admin)
    services.edit_elements(article="115", charge="失火", elements={"intentionality": ""}, base_revision=0, author=admin)
    services.merge_classes(element="criminal", key="organisation", into="any-person", author=admin)
    edited, client = CurrentCatalog().for_training(), client_for(admin)
    content = client.get("/articles/catalog/export/").text.encode(encoding)
    for model in (ElementEdit, ClassMerge, AddedClass):
        model.objects.all().delete()
    assert CurrentCatalog().for_training() != edited

    assert upload(client, content).status_code == 302
    assert CurrentCatalog().for_training() == edited
    assert ElementEdit.objects.count() == 2


def test_importing_the_current_catalog_changes_nothing(admin, api_for):
    api = api_for(admin)
    assert api.post("/api/v1/catalog/", api.get("/api/v1/catalog/").json()).json() == {
        "classes": 0,
        "merges": 0,
        "edits": 0,
    }


def test_an_export_from_before_a_merge_follows_the_merge(admin):
    older = export_catalog(user=admin)
    services.merge_classes(element="criminal", key="organisation", into="any-person", author=admin)
    assert import_catalog(document=older, author=admin) == (0, 0, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("number,criminal", "JSON"),
        ("[" * 100_000, "JSON"),
        (" " * 3 * 2**20, "2 MB"),
        ("null", "not an exported catalog"),
        ("[]", "not an exported catalog"),
        ({"articles": {"999": {}}}, "999"),
        ({"articles": {"\ud800": {}}}, "no article"),
        ({"articles": {"264": {"criminal": "organisation"}}}, "each of the four"),
        ({"charges": {"盗窃": {"behaviour": "stealing"}}}, "behaviour"),
        ({"charges": {"盗窃": {"behavior": "flying"}}}, "flying"),
        ({"charges": {"不存在": {}}}, "不存在"),
        ({"element_classes": [NEW_CLASS | {"name_zh": ""}]}, "element_classes / 0 / name_zh"),
    ],
    ids=range(12),
)
def test_a_bad_file_names_its_cause_and_changes_nothing(admin, client_for, content, cause):
    if isinstance(content, dict):
        content = json.dumps(EMPTY | {"element_classes": [NEW_CLASS]} | content)
    assert cause in str(upload(client_for(admin), content.encode()).context["form"].errors)
    assert not AddedClass.objects.exists()


def test_only_an_admin_imports(reviewer, client_for, api_for):
    assert upload(client_for(reviewer), json.dumps(EMPTY).encode()).status_code == 403
    assert api_for(reviewer).post("/api/v1/catalog/", EMPTY).status_code == 403
