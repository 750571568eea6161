from collections import Counter
from dataclasses import replace

import pytest

from annotation.cases.importing import store_records
from annotation.cases.labels import current_labels, with_labels
from annotation.cases.models import Batch, Case, CaseState
from annotation.cases.services import delete_batch, delete_cases
from annotation.formats.records import CaseRecord, Labels, Span
from tests.fiction import fictional_records

pytestmark = pytest.mark.django_db

FACT = "被告人赵某在云溪县窃得现金3000元。"
THEFT = Labels(charges=("盗窃",), articles=("264",), months=6, evidence=(Span("behavior", 9, 19),))


def store(*records, split=None):
    return store_records(records=records, batch=Batch.objects.create(name="fiction"), split=split)


def stored_labels():
    return current_labels(with_labels(Case.objects.all()).get())


def test_importing_twice_adds_nothing():
    records = fictional_records(12)
    assert store(*records, records[0]) == {"added": 12, "duplicate": 1}
    assert store(*records) == {"duplicate": 12}
    assert Case.objects.count() == CaseState.objects.count() == 12


@pytest.mark.parametrize("copy", [FACT + "\r\n", FACT.replace("3000", "３０００"), FACT.replace("窃得", " 窃得")])
def test_a_copy_saved_another_way_is_the_same_case(copy):
    store(CaseRecord(FACT, "赵某", THEFT))
    assert store(CaseRecord(copy, "赵某", THEFT)) == {"duplicate": 1}


def test_copies_of_a_text_keep_its_first_split_whatever_is_asked():
    store(CaseRecord(FACT, "赵某"), split="test")
    store(CaseRecord(FACT + " ", "钱某"), CaseRecord(FACT, "赵某"), split="train")
    assert list(Case.objects.values_list("split", flat=True)) == ["test", "test"]


def test_the_default_split_follows_the_text_and_not_the_order():
    records = fictional_records(400)
    store(*records)
    first = dict(Case.objects.values_list("fact", "split"))
    delete_batch(batch=Batch.objects.get(), user=None)
    store(*reversed(records))
    assert dict(Case.objects.values_list("fact", "split")) == first
    shares = Counter(first.values())
    assert 290 < shares["train"] < 350
    assert min(shares["valid"], shares["test"]) > 20


def test_labels_reach_a_case_stored_without_any_and_leave_with_their_batch():
    store(CaseRecord(FACT))
    assert store(CaseRecord(FACT, labels=THEFT)) == {"labelled": 1}
    assert stored_labels() == THEFT
    assert CaseState.objects.filter(case__tags__tag="盗窃").count() == 1
    assert delete_batch(batch=Batch.objects.latest("pk"), user=None) == 0
    assert stored_labels() == Labels()


def test_spans_are_not_moved_onto_another_spelling_of_the_text():
    store(CaseRecord(FACT))
    store(CaseRecord("  " + FACT, labels=THEFT))
    assert stored_labels() == replace(THEFT, evidence=())


def test_other_labels_for_a_stored_case_are_counted_and_change_nothing():
    store(CaseRecord(FACT, labels=THEFT))
    assert store(CaseRecord(FACT, labels=Labels(charges=("诈骗",)))) == {"conflicting": 1}
    assert stored_labels() == THEFT


def test_an_article_that_matches_no_charge_is_suspect():
    store(CaseRecord(FACT, "赵某", replace(THEFT, articles=("246",))), CaseRecord(FACT, "钱某", THEFT))
    assert list(CaseState.objects.order_by("pk").values_list("suspect", flat=True)) == [True, False]


def test_labels_reach_a_case_that_came_without_any_earlier_in_its_chunk():
    outcomes = store(CaseRecord(FACT), CaseRecord(FACT, labels=THEFT), CaseRecord(FACT, labels=THEFT))
    assert outcomes == {"added": 1, "labelled": 1, "duplicate": 1}
    assert stored_labels() == THEFT
    assert CaseState.objects.filter(case__tags__tag="盗窃", term_class=1).count() == 1


def test_the_list_counts_what_imports_and_deletions_leave(api_for, analyst):
    records = fictional_records(9)
    store(*records[:5])
    store(*records[3:])
    delete_cases(selection=CaseState.objects.filter(case__fact__in=[each.fact for each in records[4:7]]), user=None)
    store(records[6])
    found = api_for(analyst).get("/api/v1/cases/?sort=-id").json()
    assert found["count"] == len(found["results"]) == 7
    for case in with_labels(Case.objects.all()):
        assert current_labels(case) == next(each.labels for each in records if each.fact == case.fact)
