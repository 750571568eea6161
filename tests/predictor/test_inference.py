import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from predictor.bundle import STARTER_PATH
from predictor.inference import Predictor
from predictor.labels import ELEMENTS, term_class
from predictor.notices import notices
from predictor.schema import Fact
from predictor.scoring import score
from predictor.settings import with_options

THEFT = "2020年5月，被告人赵某来到市场，趁人不备窃得手机一部，价值3000元，随后离开现场。"


def facts_of(cases):
    return [Fact(case["text"], case["defendant"]) for case in cases]


def numbers(prediction):
    spans = [span for element in prediction["elements"].values() for span in element["evidence"]]
    return [
        *(entry["probability"] for entry in prediction["charges"] + prediction["articles"]),
        *prediction["term"]["probabilities"],
        *(value for span in spans for value in span.values()),
    ]


def test_learns_labels_terms_and_evidence(fiction, fusion):
    cases = fiction.cases(30, 500)
    scores = score(zip(cases, fusion.predict(facts_of(cases)), strict=True))
    assert scores["charge"]["accuracy"] == scores["article"]["accuracy"] == 1
    assert scores["term"]["accuracy"] > 0.9
    assert scores["evidence"]["behavior"]["top_clause"] > 0.9


def test_chooses_both_charges_and_their_articles(fiction, fusion):
    [prediction] = fusion.predict(facts_of([fiction.case(600, "盗窃", "故意伤害")]))
    assert {entry["label"] for entry in prediction["charges"] if entry["chosen"]} == {"盗窃", "故意伤害"}
    assert {entry["label"] for entry in prediction["articles"] if entry["chosen"]} == {"264", "234"}


@pytest.mark.parametrize("text", [THEFT, "", " ", "。", "𠮷😀\r\n\ud800", "Nothing happened.", "盗" * 500])
def test_every_field_is_filled(fiction, fusion, text):
    [prediction] = fusion.predict([Fact(text)])
    assert prediction["text"] == text
    for ranked in (prediction["charges"], prediction["articles"]):
        chances = [entry["probability"] for entry in ranked]
        assert len(ranked) >= 5 and ranked[0]["chosen"] and chances == sorted(chances, reverse=True)
    assert prediction["articles"][0]["label"] == fiction.crimes[prediction["charges"][0]["label"]][0]
    assert sum(prediction["term"]["probabilities"]) == pytest.approx(1, abs=1e-3)
    assert term_class(prediction["term"]["months"]) == prediction["term"]["class"]
    assert tuple(prediction["elements"]) == ELEMENTS
    for element in prediction["elements"].values():
        assert all(0 <= span["start"] < span["end"] <= len(text) for span in element["evidence"])


def test_a_case_does_not_depend_on_its_batch(fiction, fusion):
    facts = [Fact(THEFT), Fact("打"), Fact(THEFT * 9), *facts_of(fiction.cases(9, 700))]
    for fact, together in zip(facts, fusion.predict(facts), strict=True):
        assert numbers(together) == pytest.approx(numbers(fusion.predict([fact])[0]), abs=2e-4)


def test_threads_share_a_predictor(fiction, fusion):
    batches = [facts_of(fiction.cases(3, start)) for start in range(800, 824, 3)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fusion.predict, batches)) == [fusion.predict(batch) for batch in batches]


def test_the_end_of_a_long_fact_is_read(fusion):
    opening = "当天天气晴朗，附近没有其他人。" * 1000
    endings = fusion.predict([Fact(opening + "秘密窃走电动车一辆。"), Fact(opening + "冒充医生骗走药费。")])
    assert numbers(endings[0]) != pytest.approx(numbers(endings[1]), abs=0.01)
    assert endings[0]["elements"]["behavior"]["evidence"][0]["start"] == len(opening)


def test_a_named_answer_changes_nothing(fusion):
    tail = "公诉机关认为其行为构成{}罪，应依照《中华人民共和国刑法》第{}条，建议判处有期徒刑{}，并处罚金{}元。"
    first, second = fusion.predict(
        [
            Fact(THEFT + tail.format("盗窃", "二百六十四", "六个月", "1000")),
            Fact(THEFT + tail.format("故意伤害", "二百三十四", "十年", "900000")),
        ]
    )
    for part in ("charges", "articles", "term"):
        assert first[part] == second[part]


def test_procedure_is_never_evidence(fusion):
    [prediction] = fusion.predict([Fact(THEFT + "上述事实，有证人证言、辨认笔录、扣押清单等证据证实，足以认定。")])
    ends = [span["end"] for element in prediction["elements"].values() for span in element["evidence"]]
    assert ends and max(ends) <= len(THEFT)


def test_warns_of_text_out_of_scope(fusion):
    english, theft = fusion.predict([Fact("The quick brown fox jumps."), Fact(THEFT)])
    assert [notice["code"] for notice in english["warnings"]] == ["out_of_scope"]
    assert theft["warnings"] == []
    assert [quantity["value"] for quantity in theft["quantities"]] == [3000]


@pytest.mark.parametrize(("months", "codes"), [(180, []), (181, ["term_outside_range"]), (-1, ["term_outside_range"])])
def test_notes_a_term_outside_the_statutory_range(fiction, months, codes):
    assert [notice["code"] for notice in notices(THEFT, ["盗窃"], months, fiction.catalog())] == codes


def test_no_facts_give_no_predictions(fusion):
    assert fusion.predict([]) == []


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [("predictor.recipes, predictor.bundle, predictor.scoring", "torch"), ("predictor.inference", "sklearn gensim")],
)
def test_imports_stay_light(modules, unwanted):
    program = f"import sys, {modules}; print(*set({unwanted.split()}) & set(sys.modules), end='')"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == ""


def test_a_charge_under_a_heading_tells_which_article_is_meant(fiction):
    catalog = fiction.catalog()
    catalog["charges"]["侵财"] = catalog["charges"]["盗窃"] | {"articles": ["266", "264"]}
    cases = [c | {"charges": ["侵财", *c["charges"]]} if n % 5 < 2 else c for n, c in enumerate(fiction.cases(60))]
    predictor = Predictor.load(fiction.train(cases, options={"members": "ngrams"}, catalog=catalog))
    predictor.model.decoder.charge_calibration.threshold.fill_(0.2)
    predictor.model.decoder.article_calibration.threshold.fill_(0)
    [prediction] = predictor.predict(facts_of(cases[:1]))
    assert {entry["label"] for entry in prediction["charges"] if entry["chosen"]} == {"侵财", "盗窃"}
    assert [entry["label"] for entry in prediction["articles"] if entry["chosen"]] == ["264"]


def test_the_starter_model_answers_alike_in_any_batch_and_precision():
    starter = Predictor.load(STARTER_PATH)
    facts = [Fact(THEFT), Fact(THEFT * 9), Fact("被告人钱某酒后驾驶轿车，撞倒行人致其重伤后逃离现场。")]
    together, alone = starter.predict(facts), [starter.predict([fact])[0] for fact in facts]
    exact = {f"{network}.mixed_precision": False for network in ("ceen", "dpcnn")}
    starter.model.recipe = with_options(starter.model.recipe, exact)
    for answers in zip(together, alone, starter.predict(facts), strict=True):
        best = [answer["charges"][0] for answer in answers]
        assert len({entry["label"] for entry in best}) == 1
        assert [entry["probability"] for entry in best] == pytest.approx([best[0]["probability"]] * 3, abs=0.02)
