import json

import pytest

from predictor.bundle import read_manifest, text_hash, training_hashes
from predictor.inference import Predictor
from predictor.schema import Fact
from predictor.training.doubts import find_doubts
from predictor.training.progress import TrainingError
from predictor.training.update import update


@pytest.fixture
def updated(fiction, fusion_bundle, tmp_path):
    def run(cases, catalog=None, base=fusion_bundle):
        bundle = tmp_path / f"update{len(list(tmp_path.iterdir()))}"
        update(fiction.snapshot(cases, catalog), base, bundle, 0, lambda event: None)
        return bundle

    return run


def predicted(bundle, cases):
    return Predictor.load(bundle).predict([Fact(case["text"], case["defendant"]) for case in cases])


def share_right(bundle, cases):
    firsts = [prediction["charges"][0]["label"] for prediction in predicted(bundle, cases)]
    return sum(first in case["charges"] for first, case in zip(firsts, cases, strict=True)) / len(cases)


def arson(fiction, start, count, **changes):
    return [fiction.case(number, "放火", **changes) for number in range(start, start + count)]


def test_a_few_reviews_teach_a_new_charge_and_the_rest_is_kept(fiction, fusion_bundle, updated):
    reviews = arson(fiction, 500, 12, source="review")
    bundle, unseen = updated(reviews), arson(fiction, 600, 20)
    assert (share_right(fusion_bundle, unseen), share_right(bundle, reviews)) == (0, 1)
    assert share_right(bundle, unseen) >= 0.8
    assert share_right(bundle, fiction.cases(50, 700)) >= 0.95
    [prediction] = predicted(bundle, reviews[:1])
    assert (prediction["articles"][0]["label"], prediction["elements"]["behavior"]["label"]) == ("114", "burning")
    assert prediction["term"]["class"] == 6
    assert training_hashes(bundle) == training_hashes(fusion_bundle) | {text_hash(case["text"]) for case in reviews}


def test_a_second_update_keeps_the_first(fiction, updated):
    reviews = arson(fiction, 500, 12, source="review")
    odd = fiction.case(
        801, "诈骗", source="review", text="被告人欧阳测试在集市上用假古董换走了对方的黄牛。", evidence={}
    )
    second = updated([odd], base=updated(reviews))
    assert share_right(second, [*reviews, odd]) == 1
    assert read_manifest(second)["updates"] == 2


def test_an_element_edit_alone_changes_only_that_element(fiction, fusion_bundle, updated):
    catalog = fiction.catalog()
    catalog["element_classes"]["behavior"] = {"abstracting": "窃取"} | catalog["element_classes"]["behavior"]
    del catalog["element_classes"]["behavior"]["stealing"]
    catalog["charges"]["盗窃"]["elements"]["behavior"] = "abstracting"
    cases = fiction.cases(5, 900)
    before, after = predicted(fusion_bundle, cases), predicted(updated([], catalog), cases)
    behaviors = [prediction["elements"]["behavior"]["label"] for prediction in after]
    assert behaviors == ["abstracting", "deceiving", "beating", "driving", "driving"]
    for old, new in zip(before, after, strict=True):
        assert new["charges"][0]["probability"] == pytest.approx(old["charges"][0]["probability"], abs=0.005)


def test_marks_teach_highlights(fiction, fusion_bundle, updated):
    def opening(case):
        return [case["text"].index("被告人"), case["text"].index("号院") + 2]

    def share_marked(bundle):
        unseen = fiction.cases(20, 1000)
        shown = [prediction["elements"]["target"]["evidence"][:1] for prediction in predicted(bundle, unseen)]
        return sum(
            [[s["start"], s["end"]] for s in spans] == [opening(c)] for spans, c in zip(shown, unseen, strict=True)
        )

    reviews = [case | {"evidence": {"target": [opening(case)]}} for case in fiction.cases(110, 1100, source="review")]
    assert share_marked(fusion_bundle) < 5 < 15 < share_marked(updated(reviews))


def test_the_test_split_never_teaches(fiction, updated):
    assert "放火" not in read_manifest(updated(arson(fiction, 500, 5, source="review", split="test")))["charges"]


def test_swapped_charges_are_the_strongest_doubts(fiction, tmp_path):
    cases = fiction.cases(150)
    for number in (0, 35, 70):
        cases[number] |= {"charges": ["诈骗"], "split": "test"}
    find_doubts(fiction.snapshot(cases), tmp_path / "doubts", 0, lambda event: None)
    doubts = [json.loads(line) for line in (tmp_path / "doubts").read_text().splitlines()]
    strongest = sorted(doubts, key=lambda doubt: -doubt["strength"])[:3]
    assert {(d["id"], d["doubted_charge"], d["likelier_charge"]) for d in strongest} == {
        (number, "诈骗", "盗窃") for number in (0, 35, 70)
    }


def test_too_few_cases_cannot_be_checked(fiction, tmp_path):
    with pytest.raises(TrainingError, match="needs 100 cases with a charge, and there are 9"):
        find_doubts(fiction.snapshot(fiction.cases(9)), tmp_path / "doubts", 0, lambda event: None)


def test_the_queue_prefers_an_unclear_case_and_spreads_over_charges(fiction, fusion):
    clear, unclear = Fact(fiction.case(1, "诈骗")["text"]), Fact("被告人欧阳测试来到院内，随后离开现场。")
    first, again, other = (priority for _, priority in fusion.predict_chunk([clear, clear, unclear]))
    assert other > max(first, again)
    assert min(first, again) == pytest.approx(0.9 * max(first, again), rel=0.01)
