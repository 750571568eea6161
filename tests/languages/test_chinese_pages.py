import json
import re

import pytest
from django.utils import translation
from lxml import html

from annotation.accounts.models import Role
from annotation.accounts.services import create_user
from annotation.causes import translated
from annotation.formats.reading import read_text
from annotation.formats.records import CaseRecord, Labels
from annotation.law.services import edit_elements, merge_classes
from annotation.reviews.services import flag_case, save_review
from annotation.templatetags.law import article_name
from annotation.workbench.marks import find_marks
from legalai.locale.collect_causes import CATALOG
from predictor.notices import notices
from tests.reviews.predictions import BRIBERY, give_prediction
from worker.imports.job import COUNTS
from worker.jobs.attempt import log_line
from worker.models import Job, JobKind, JobState, RefusedRecord


@pytest.fixture
def chinese():
    with translation.override("zh-hans"):
        yield


def test_each_cause_finds_its_own_translation(chinese):
    values = [f"值{number}" for number in range(9)]
    for english, expected in json.loads(CATALOG.read_text(encoding="utf-8")).items():
        written = re.sub(r"\{(\d)\}", lambda place: values[int(place[1])], english)
        assert translated(written) == expected.format(*values)


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("the fine must be text or a number, not “the fine”", "罚金须为文字或数字，不能是“the fine”"),
        ("unknown charge “{0}”", "未知的罪名“{0}”"),
        (
            "10:02:03 the PDF has more than 2,000 pages\nOdd\n",
            "10:02:03 PDF 超过 2,000 页\nOdd\n",
        ),
    ],
)
def test_values_and_other_peoples_words_stay_as_they_are(chinese, english, expected):
    assert translated(english) == expected
    with translation.override("en"):
        assert translated(english) == english


def test_a_readers_refusal_reads_in_chinese(chinese):
    [refusal] = read_text(
        "云溪县人民法院\n民事判决书\n（2021）云0001民初8号\n原告赵某。\n本院认为，借款属实。判决如下：还款。"
    )
    assert translated(refusal.cause) == "这是民事判决书，不是刑事判决书"


def test_articles_and_amounts_are_written_as_a_court_writes_them(chinese):
    assert [article_name(each) for each in ("264", "120-6")] == ["第264条", "第120条之六"]
    assert [mark.title for mark in find_marks("窃得3000元，又骗取600万元。")] == ["3000元 – 4000元", "500万元以上"]


def test_no_page_shows_an_english_sentence(client_for, make_user, add_cases):
    admin = make_user("甲", Role.ADMIN)
    note = "the verdict names no charge"
    case, other, *_ = add_cases(
        [CaseRecord(BRIBERY, note=note), CaseRecord("窃车。", labels=Labels(("盗窃",), ("246",)))]
    )
    give_prediction(case, warnings=notices("Hello", ["行贿"], None, {"charges": {}}))
    save_review(case=case, author=admin, labels=Labels(("行贿",), months=14), base_revision=0)
    flag_case(case=case, author=admin, comment="再看看", base_revision=1)
    create_user(username="乙", role=Role.REVIEWER, by=admin)
    edit_elements(article="264", elements={"criminal": "state-functionary"}, base_revision=0, author=admin)
    merge_classes(element="criminal", key="state-functionary", into="organisation", author=admin)
    job = Job.objects.create(
        kind=JobKind.IMPORT,
        state=JobState.FAILED,
        parameters={"names": ["案件"]},
        result=dict.fromkeys(COUNTS, 1) | {"batch": case.batch_id},
        error="The database failed: 1",
        log=log_line("The worker stopped. The job goes on when a worker is back."),
    )
    RefusedRecord.objects.create(job=job, file="案件", line=2, cause="unknown charge “偷菜”")
    client = client_for(admin)
    for path in (
        "/",
        "/cases/",
        "/cases/?charge=偷菜",
        "/queue/?status=disputed",
        *(f"/cases/{each.pk}/{part}" for each in (case, other) for part in ("", "similar/", "report/")),
        "/predict/",
        *(
            f"/articles/{part}"
            for part in ("", "264/", "compare/?a=389&b=393", "identical/", "confusions/", "catalog/")
        ),
        "/imports/",
        f"/jobs/{job.pk}/",
        "/models/",
        f"/models/{case.predictions.get().version_id}/",
        "/account/",
        "/users/",
        "/audit/",
    ):
        response = client.get(path, headers={"Accept-Language": "zh-CN"})
        assert response.status_code in (200, 400), path
        shown = "//text()[not(ancestor::script | ancestor::code)] | //@title | //@aria-label | //@placeholder"
        text = "\n".join(html.fromstring(response.text).xpath(shown)).replace("legalai worker", "")
        assert re.findall(r"[A-Za-z]+ [a-z]{2,}\b.*|organisation|reviewer", text) == [], path
