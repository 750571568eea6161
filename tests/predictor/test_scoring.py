import pytest

from predictor.scoring import cail_term_score, score

TEXT = "甲甲甲甲，乙乙乙乙，丙丙丙丙，丁丁丁丁。"


def pair(gold=(), ranked=(), chosen=1, confidence=0.9, months=None, marks=None, shown=()):
    example = {"text": TEXT, "charges": list(gold), "articles": [], "months": months, "evidence": marks or {}}
    labels = [{"label": label, "probability": confidence, "chosen": rank < chosen} for rank, label in enumerate(ranked)]
    evidence = [{"start": start, "end": end, "score": 1} for start, end in shown]
    term = {"class": 2, "months": 8}
    return example, {"charges": labels, "articles": [], "term": term, "elements": {"behavior": {"evidence": evidence}}}


def test_label_scores_match_a_worked_example():
    scores = score([pair("a", "abc"), pair("ab", "bac"), pair("b", "cab"), pair("a", "bcda"), pair("", "abc")])
    assert scores["cases"] == 5
    assert scores["charge"] == pytest.approx(
        {
            "cases": 4,
            "top1": 0.5,
            "top3": 0.75,
            "accuracy": 0.25,
            "macro_precision": (1 + 1 / 2 + 0) / 3,
            "macro_recall": (1 / 3 + 1 / 2 + 0) / 3,
            "macro_f1": (1 / 2 + 1 / 2 + 0) / 3,
            "micro_f1": 4 / 9,
            "s_score": (1 / 3 + 4 / 9) / 2,
            "calibration_error": 0.4,
            "coverage_at_98": 0,
        }
    )
    assert scores["per_charge"]["a"] == pytest.approx({"cases": 3, "precision": 1, "recall": 1 / 3, "f1": 0.5})
    assert {"gold": "b", "predicted": "c", "cases": 1} in scores["confusions"]


def test_coverage_takes_the_most_confident_first():
    pairs = [pair("a", "a", confidence=0.99)] * 3 + [pair("a", "b", confidence=0.6)]
    assert score(pairs)["charge"]["coverage_at_98"] == 0.75


def test_unlabelled_sections_are_none():
    scores = score([pair("", "abc")])
    assert scores.pop("cases") == 1
    assert set(scores.values()) == {None}


@pytest.mark.parametrize(
    ("gold", "predicted", "points"), [(12, 12, 1), (12, 8, 0.8), (12, 4, 0.2), (0, 12, 0), (-1, -1, 1), (-1, -2, 0)]
)
def test_cail_term_score(gold, predicted, points):
    assert cail_term_score(gold, predicted) == points


def test_term_scores():
    term = score([pair(months=7), pair(months=0)])["term"]
    assert term == pytest.approx({"cases": 2, "accuracy": 0.5, "macro_f1": 1 / 3, "cail_score": 0.5})


def test_evidence_scores_count_showing_nothing_as_a_miss():
    marks = {"behavior": [[5, 14]]}
    evidence = score([pair(marks=marks, shown=[(5, 9), (15, 19)]), pair(marks=marks)])["evidence"]
    assert evidence == {"behavior": pytest.approx({"cases": 2, "top_clause": 0.5, "f1": 1 / 3, "coverage": 0.2})}
