import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.cases.labels import with_everything
from annotation.cases.models import Case
from annotation.cases.state import refresh_states
from annotation.formats.records import CaseRecord, Labels, PenaltyKind, Span
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import StatuteText
from annotation.law.seed import load_seed
from annotation.predictions.models import LabelDoubt, ModelVersion, StoredPrediction, VersionStatus
from annotation.reviews.services import save_review
from annotation.workbench.explanation import contrast
from annotation.workbench.highlights import runs
from annotation.workbench.marks import FACTOR_NAMES, find_marks
from annotation.workbench.opinion import stored_prediction
from annotation.workbench.terms import term_chart, term_in_words
from predictor.text.factors import FACTOR_KINDS
from tests.reviews.predictions import BRIBERY, BRIBERY_CLAUSES, give_prediction

JUDGMENT = """云溪县人民法院
刑事判决书
（2021）云0101刑初12号
公诉机关云溪县人民检察院。
被告人赵某，男，1990年出生。
被告人钱某，男，1991年出生。
经审理查明，2021年3月1日，被告人赵某、钱某趁无人之机翻窗进入被害人冯某家中，窃得现金5000元和手机一部。
本院认为，被告人赵某、钱某的行为均已构成盗窃罪。依照《中华人民共和国刑法》第二百六十四条之规定，判决如下：
一、被告人赵某犯盗窃罪，判处有期徒刑八个月。
二、被告人钱某犯盗窃罪，判处拘役四个月。
"""


@pytest.fixture
def pages(client_for, analyst):
    return client_for(analyst)


@pytest.fixture
def bribery(add_cases):
    [case] = add_cases([CaseRecord(BRIBERY)])
    give_prediction(case)
    return with_everything(Case.objects.all()).get(pk=case.pk)


def test_the_runner_up_lost_on_the_element_that_differs(bribery):
    prediction = stored_prediction(bribery)
    found = contrast(prediction, CurrentCatalog())
    [difference] = found.differences
    assert (found.winner.articles[0], found.loser.articles[0]) == ("393", "389")
    assert (difference.element, difference.winner.name_zh) == ("criminal", "单位")
    assert (difference.clause, difference.supports_winner) == (BRIBERY_CLAUSES["criminal"], True)
    assert found.close
    prediction["charges"][1]["probability"] = 0.01
    prediction["elements"]["criminal"]["label"] = difference.loser.key
    found = contrast(prediction, CurrentCatalog())
    assert (found.close, found.differences[0].supports_winner) == (False, False)


def test_a_runner_up_that_was_chosen_too_is_not_said_to_have_lost(pages, bribery):
    stored = bribery.state.prediction
    stored.result["charges"][1]["chosen"] = True
    stored.save()
    page = pages.get(f"/cases/{bribery.pk}/").text
    assert "It chose both 单位行贿 and 行贿" in page
    assert "“Organisation” for the first, “Any person” for the second." in page
    assert "rather than" not in page


def test_overlapping_highlights_are_cut_into_runs():
    spans = [Span("behavior", 0, 3), Span("target", 2, 3), Span("behavior", 4, 6)]
    assert [tuple(run) for run in runs("𠮷窃车，卖出。", spans)] == [
        ("𠮷窃", ["behavior"], ["behavior"]),
        ("车", ["behavior", "target"], ["target"]),
        ("，", [], []),
        ("卖出", ["behavior"], []),
        ("。", [], []),
    ]


def test_marks_give_intervals_and_denials():
    marks = find_marks("窃得现金3000元，被害人15周岁，查获毒品0.3克。被告人不构成自首，退赔3000元。")
    assert [(mark.title, len(mark.places)) for mark in marks] == [
        ("Surrender: denied", 1),
        ("Restitution", 1),
        ("¥3,000 – ¥4,000", 2),
        ("under 18", 1),
        ("under 0.5 g", 1),
    ]
    assert set(FACTOR_NAMES) == set(FACTOR_KINDS)


def test_terms_in_words_and_against_the_statutory_range():
    labels = Labels(months=13, penalty_kind=PenaltyKind.IMPRISONMENT, suspension_months=24, fine=2000)
    assert term_in_words(labels) == "Fixed-term imprisonment · 1 year 1 month · suspended for 2 years · fined ¥2,000"
    assert term_in_words(Labels(months=-2, penalty_kind=PenaltyKind.SUSPENDED_DEATH)) == "Death, suspended"
    chart = term_chart([1] + [0] * 10, load_seed().charges["抢劫"].penalty)
    assert [column.tick for column in chart if column.lawful] == ["3", "5", "7", "10", "10+", "∞"]


def test_a_threshold_shows_its_range_and_source_and_whether_it_is_superseded(pages, add_cases):
    theft, _, driving = add_cases(3)
    page = pages.get(f"/cases/{theft.pk}/").text
    assert "from ¥1,000 – ¥3,000, by province" in page
    assert "took effect on 2013-04-04" in page
    assert "Superseded" not in page
    assert "Superseded" in pages.get(f"/cases/{driving.pk}/").text


def test_queries_do_not_grow_with_history_or_archive(pages, bribery, add_cases, make_user):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for part in ("", "similar/", "report/"):
                assert pages.get(f"/cases/{bribery.pk}/{part}").status_code == 200
        return len(captured)

    add_cases(4)
    save_review(case=bribery, author=make_user("first"), labels=Labels(("盗窃",)), base_revision=0)
    queries()
    few = queries()
    add_cases(40)
    for revision in range(1, 6):
        save_review(case=bribery, author=make_user(f"u{revision}"), labels=Labels(("盗窃",)), base_revision=revision)
    assert queries() == few


def test_the_queue_page_keeps_its_filters_and_takes_back_skips(pages, add_cases):
    assert "There are no cases yet" in pages.get("/queue/").text
    case = add_cases(4)[3]
    assert pages.get("/queue/?article=266").url == f"/cases/{case.pk}/?article=266"
    pages.post(f"/api/v1/cases/{case.pk}/skip/")
    assert "Return to skipped cases (1)" in pages.get("/queue/?article=266").text
    assert pages.post("/queue/?article=266", follow=True).context["case"] == case
    refused = pages.get("/queue/?charge=偷菜")
    assert (refused.status_code, "偷菜" in refused.text) == (400, True)


def test_the_report_says_whose_highlights_it_shows(pages, bribery, analyst):
    StatuteText.objects.create(article="389", text="虚构的条文")
    assert "Highlights by the model, not confirmed" in pages.get(f"/cases/{bribery.pk}/report/").text
    save_review(
        case=bribery, author=analyst, labels=Labels(("行贿",), evidence=(Span("target", 0, 2),)), base_revision=0
    )
    page = pages.get(f"/cases/{bribery.pk}/report/").text
    for words in ("as the analyst saved them", '<span class="evidence target">云溪</span>', "虚构的条文"):
        assert words in page
    assert "evidence behavior" not in page


def test_pages_work_when_the_models_files_are_gone(pages, add_cases):
    [case] = add_cases(1)
    ModelVersion.objects.create(status=VersionStatus.LIVE, recipe="ceen", bundle="absent")
    assert "could not be loaded" in pages.get(f"/cases/{case.pk}/").text
    assert "could not be loaded" in pages.post("/predict/", {"text": BRIBERY}).text


def test_pasting_with_no_model_says_what_to_do(pages):
    assert "No model is live yet" in pages.post("/predict/", {"text": BRIBERY}).text


def test_a_case_is_predicted_on_opening(pages, add_cases, live_model):
    [case] = add_cases(1)
    assert (
        pages.get(f"/cases/{case.pk}/").context["opinion"].charges[0]["label"] == StoredPrediction.objects.get().charge
    )


def test_a_pasted_judgment_gives_one_result_per_defendant_and_stores_nothing(pages, live_model):
    results = pages.post("/predict/", {"text": JUDGMENT}).context["results"]
    assert [(each["record"].defendant, each["court"].months) for each in results] == [("赵某", 8), ("钱某", 4)]
    assert "判处" not in "".join(run.text for run in results[0]["runs"])
    [named] = pages.post("/predict/", {"text": JUDGMENT, "defendant": "钱某"}).context["results"]
    assert named["court"].months == 4
    assert "not in Chinese. Do not trust" in pages.post("/predict/", {"text": "Hello there"}).text
    assert not Case.objects.exists()


def test_the_paste_page_takes_and_refuses_what_the_api_does(pages, live_model):
    civil = "云溪县人民法院\n民事判决书\n原告赵某诉被告钱某借贷纠纷一案。本院认为，借款属实。判决如下：被告还款。"
    [result] = pages.post("/predict/", {"text": civil}).context["results"]
    assert result["record"].fact == civil
    assert result["opinion"].warnings
    stranger = pages.post("/predict/", {"text": JUDGMENT, "defendant": "孙某"})
    assert "赵某、钱某" in stranger.context["form"].errors["defendant"][0]


def test_the_suspect_queue_goes_by_doubt_and_says_why(pages, analyst, add_cases):
    labels = [Labels(("盗窃",), ("246",)), *[Labels(("盗窃",), ("264",))] * 3]
    miscited, slight, strong, _sound = add_cases(
        [CaseRecord(f"窃车{number}辆。", labels=each) for number, each in enumerate(labels)]
    )
    save_review(case=strong, author=analyst, labels=labels[1], base_revision=0)
    for case, revision, strength in ((slight, 0, 0.2), (strong, 1, 0.9)):
        LabelDoubt.objects.create(
            case=case, revision=revision, doubted_charge="盗窃", likelier_charge="抢夺", strength=strength
        )
    refresh_states([slight.pk, strong.pk])
    assert [queue.size for queue in pages.get("/").context["queues"] if "suspect" in queue.query] == [3]
    rows = pages.get("/cases/?conflict=suspect").context["rows"]
    assert [row.number for row in rows] == [strong.pk, miscited.pk, slight.pk]

    for case, words in (
        (strong, "finds 抢夺 likelier"),
        (miscited, "Art. 246, but 盗窃 falls under Art. 264"),
        (slight, "抢夺"),
    ):
        page = pages.get("/queue/?conflict=suspect", follow=True)
        assert (page.context["case"], words in page.text) == (case, True)
        confirmed = page.context["labels"]
        save_review(case=case, author=analyst, labels=confirmed, base_revision=page.context["case_data"]["revision"])
    assert "This queue is done" in pages.get("/queue/?conflict=suspect").text
    assert 'id="doubt"' not in pages.get(f"/cases/{strong.pk}/").text
