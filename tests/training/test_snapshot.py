import json

import pytest

from annotation.cases.models import Case
from annotation.formats.records import CaseRecord, Labels, Span
from annotation.law.models import ElementEdit
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predict_cases
from annotation.reviews.services import flag_case, save_review, set_double_review_percent
from worker.training.snapshot import changes_since, write_snapshot


@pytest.fixture
def snapshot(tmp_path):
    def take():
        summary = write_snapshot(tmp_path, lambda: None)
        examples = map(json.loads, (tmp_path / "cases.jsonl").read_bytes().splitlines())
        return summary, {each["id"]: each for each in examples}, json.loads((tmp_path / "catalog.json").read_bytes())

    return take


def review(case, author, labels, revision=0, **options):
    save_review(case=Case.objects.get(pk=case.pk), author=author, labels=labels, base_revision=revision, **options)


def test_the_latest_review_is_taken_over_the_court(snapshot, add_cases, analyst):
    corrected, untouched = add_cases(2)
    review(corrected, analyst, Labels(charges=("抢劫",)))
    review(corrected, analyst, Labels(charges=("抢夺",), evidence=(Span("behavior", 3, 9),)), 1, unstated=["target"])
    _, examples, _ = snapshot()
    taught = examples[corrected.pk]
    assert (taught["source"], taught["charges"], taught["articles"]) == ("review", ["抢夺"], ["267"])
    assert taught["evidence"] == {"behavior": [[3, 9]], "target": []}
    assert (examples[untouched.pk]["source"], examples[untouched.pk]["charges"]) == ("court", ["故意伤害"])


def test_only_settled_labels_are_taught(snapshot, add_cases, analyst, admin, live_model):
    flagged, acquitted, blind, plain = add_cases(4)
    predict_cases(cases=add_cases([CaseRecord("被告人赵某窃得现金3000元。")]), version=live_model)
    flag_case(case=flagged, author=analyst, comment="cut short", base_revision=0)
    review(acquitted, analyst, Labels(not_guilty=True))
    set_double_review_percent(percent=100, user=admin)
    review(blind, analyst, Labels(charges=("抢劫",)))
    assert list(snapshot()[1]) == [plain.pk]


def test_the_fingerprint_and_the_changes_follow_the_data(snapshot, add_cases, analyst):
    case, _ = add_cases(2)
    first = snapshot()[0]
    version = ModelVersion(snapshot_summary=first)
    assert snapshot()[0]["fingerprint"] == first["fingerprint"]
    assert not any(changes_since(version).values())

    ElementEdit.objects.create(article="264", element="intentionality", after="negligent", author=analyst)
    summary, _, catalog = snapshot()
    assert catalog["charges"]["盗窃"]["elements"]["intentionality"] == "negligent"
    assert summary["fingerprint"] != first["fingerprint"]
    review(case, analyst, Labels(charges=("抢劫",)))
    add_cases(3)
    assert changes_since(version) == {"labelled_cases": 1, "reviews": 1, "corrections": 0, "element_edits": 1}
