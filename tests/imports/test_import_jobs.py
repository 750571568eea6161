import os
import re
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.cases.models import Case, CaseState
from tests.fiction import JUDGMENT, cail_line, fictional_records
from tests.waiting_jobs import run_waiting_jobs
from worker.imports.services import draft_path_import
from worker.jobs.services import queue_job

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = "甲,乙\n被告人赵某窃得现金3000元。,盗窃罪\n被告人钱某骗得现金9000元。,诈骗罪\n"


def upload(name, text, encoding="utf-8"):
    return SimpleUploadedFile(name, text.encode(encoding))


def test_bad_lines_are_listed_and_the_good_ones_are_stored_and_predicted(api_for, analyst, live_model):
    first, second = map(cail_line, fictional_records(2))
    text = first + "{broken\n" + second + '{"fact": "某", "meta": {"accusation": ["=偷菜"]}}\n' + first
    api = api_for(analyst)
    job = api.post("/api/v1/imports/", {"files": [upload("案例.jsonl", text)], "split": "valid"}, "multipart").json()
    run_waiting_jobs()
    result = api.get(f"/api/v1/jobs/{job['id']}/").json()["result"]
    assert (result["added"], result["duplicate"], result["refused"]) == (2, 1, 2)
    rows = api.get(f"/api/v1/imports/{job['id']}/refused/").getvalue().decode("utf-8-sig").splitlines()
    assert [row.split(",")[:2] for row in rows] == [["file", "line"], ["案例.jsonl", "2"], ["案例.jsonl", "4"]]
    assert "偷菜" in rows[2]
    assert list(CaseState.objects.values_list("case__split", "prediction__version")) == [("valid", live_model.pk)] * 2


def test_a_table_is_previewed_mapped_and_only_then_stored(client_for, analyst):
    client = client_for(analyst)
    preview = client.post("/imports/", {"files": upload("表.csv", TABLE, "gb18030")})["Location"]
    assert "Say which column holds the fact" in client.get(preview).text
    mapping = {"column0": "fact", "column1": "charges", "split": ""}
    assert "骗得现金9000元" in client.post(preview, mapping).text
    run_waiting_jobs()
    assert not Case.objects.exists()
    client.post(preview, mapping | {"start": ""})
    run_waiting_jobs()
    assert list(Case.objects.order_by("pk").values_list("court_labels__charges", flat=True)) == [["盗窃"], ["诈骗"]]


def test_a_pasted_judgment_gives_a_case_per_defendant_in_one_split(client_for, analyst):
    client = client_for(analyst)
    client.post(client.post("/imports/", {"text": JUDGMENT})["Location"], {"start": ""})
    run_waiting_jobs()
    cases = Case.objects.order_by("pk")
    assert [(case.defendant, case.court_labels.months) for case in cases] == [("赵某", 10), ("钱某", 5)]
    assert cases[0].split == cases[1].split
    assert "判决如下" in cases[0].document
    assert "本院认为" not in cases[0].fact


def test_undoing_an_import_deletes_only_its_cases(api_for, admin, add_cases, live_model):
    kept = add_cases(2)
    api = api_for(admin)
    text = "".join(map(cail_line, fictional_records(5)))
    job = api.post("/api/v1/imports/", {"files": [upload("a.jsonl", text)]}, "multipart").json()
    assert api.post(f"/api/v1/imports/{job['id']}/undo/").status_code == 400
    run_waiting_jobs()
    api.post("/api/v1/cases/accept/")
    assert api.post(f"/api/v1/imports/{job['id']}/undo/").json() == {"count": 3}
    assert list(Case.objects.order_by("pk")) == kept


def test_only_its_author_or_an_admin_sees_or_starts_a_draft(api_for, analyst, reviewer):
    draft = api_for(analyst).post("/api/v1/imports/", {"files": [upload("a.csv", TABLE)], "draft": True}, "multipart")
    for step in ("preview", "start"):
        assert api_for(reviewer).post(f"/api/v1/imports/{draft.json()['id']}/{step}/").status_code == 403
    assert "upload" not in draft.json()["parameters"]


def test_one_click_loads_the_samples(client_for, analyst):
    client = client_for(analyst)
    page = client.post("/imports/samples/")["Location"]
    run_waiting_jobs()
    assert Case.objects.count() >= 30
    assert "Review these cases" in client.get(page).text


def test_the_result_says_why_cases_have_no_labels(client_for, analyst):
    client = client_for(analyst)
    appeal = JUDGMENT.replace("刑初", "刑终")
    page = client.post(client.post("/imports/", {"text": appeal})["Location"], {"start": ""})["Location"]
    run_waiting_jobs()
    assert re.search(r"<dt>the document is an appeal[^<]*</dt><dd>2</dd>", client.get(page).text)


def test_a_table_is_previewed_even_behind_a_judgment(client_for, analyst):
    client = client_for(analyst)
    preview = client.post("/imports/", {"files": [upload("a.txt", JUDGMENT), upload("b.csv", TABLE)]})["Location"]
    assert "Say which column holds the fact" in client.get(preview).text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take no such name")
def test_a_file_whose_name_is_in_gbk(tmp_path):
    path = tmp_path / os.fsdecode("判决书.txt".encode("gbk"))
    path.write_text(JUDGMENT, encoding="utf-8")
    queue_job(draft_path_import(paths=[path], split=None))
    run_waiting_jobs()
    assert Case.objects.count() == 2
