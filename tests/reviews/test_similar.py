import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.cases.labels import with_everything
from annotation.cases.models import Case
from annotation.formats.records import CaseRecord, Labels
from annotation.reviews.services import flag_case, save_review
from annotation.similar import search
from annotation.similar.ranking import similarities
from tests.reviews.predictions import give_prediction

FACT = "被告人在公交车上扒窃乘客的手机"


def theft(fact, months=None, defendant=None):
    return CaseRecord(fact, defendant, Labels(("盗窃",), months=months))


def similar_to(case):
    return search.similar_cases(with_everything(Case.objects.all()).get(pk=case.pk))


def test_rare_shared_words_count_for_more_than_common_ones():
    copy, close, far, foreign = similarities(FACT, [FACT, "被告人于车站扒窃乘客", "被告人撬锁入户", "abc𠮷"])
    assert copy == pytest.approx(1)
    assert copy > close > far > foreign == 0


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("盗窃手机𠮷a\n"), min_size=1, max_size=5))
def test_any_texts_get_scores_from_0_to_1_whatever_their_order(texts):
    scores = similarities(texts[0], texts[1:])
    assert len(scores) == len(texts) - 1
    assert all(0 <= each <= 1 for each in scores)
    assert similarities(texts[0], texts[:0:-1]) == pytest.approx(scores[::-1])


def test_only_decided_cases_of_other_texts_are_offered(add_cases, analyst):
    case, _codefendant, far, close, flagged, predicted, reviewed = add_cases(
        [
            theft(FACT),
            theft(FACT, 3, "钱某"),
            theft("被告人撬锁入户", -1),
            theft("被告人在公交车上扒窃乘客的钱包", 6),
            theft(f"{FACT}一部", 9),
            CaseRecord(f"{FACT}两部"),
            CaseRecord("被告人于车站扒窃乘客"),
        ]
    )
    flag_case(case=flagged, author=analyst, comment="?", base_revision=0)
    give_prediction(predicted, {"盗窃": 1.0}, {})
    save_review(case=reviewed, author=analyst, labels=Labels(("盗窃",), months=12), base_revision=0)
    found = similar_to(case)
    assert [(each.case, each.labelled_by) for each in found.nearest] == [
        (close, "court"),
        (reviewed, "review"),
        (far, "court"),
    ]
    assert (found.terms, found.compared, found.exhaustive) == ([6, 12, -1], 3, True)


def test_it_says_when_older_cases_were_left_out(add_cases, client_for, analyst, monkeypatch):
    monkeypatch.setattr(search, "POOL_SIZE", 3)
    case = add_cases(24)[0]
    page = client_for(analyst).get(f"/cases/{case.pk}/similar/").text
    assert "Compared with the 3 last imported decided cases of 盗窃; older ones were left out." in page


def test_with_no_model_and_no_label_every_charge_is_compared(add_cases, api_for, analyst):
    fraud = add_cases(8)[3]
    [case] = add_cases([CaseRecord(f"{fraud.fact}另查明无前科。")])
    found = api_for(analyst).get(f"/api/v1/cases/{case.pk}/similar/").json()
    assert (found["nearest"][0]["id"], found["compared"], found["charges"], found["terms"]) == (fraud.pk, 8, [], [])


def test_codefendants_take_one_place_but_each_term_counts(add_cases):
    shared = "被告人在车站扒窃乘客的手机"
    case, *_ = add_cases([theft(FACT), theft(shared, 3, "赵某"), theft(shared, 9, "钱某"), theft("被告人扒窃", 6)])
    found = similar_to(case)
    assert ([each.case.fact for each in found.nearest], found.terms) == ([shared, "被告人扒窃"], [3, 6, 9])
