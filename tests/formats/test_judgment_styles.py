"""Courts' other ways of writing a judgment: each reads right, or stays unlabelled with the cause."""

import re

import pytest

from annotation.formats.reading import read_text
from annotation.formats.records import Labels

EVENT = "2019年3月5日，被告人周明在云溪市场窃得被害人手机一部，价值3000元。"
HEADING = "云溪市青禾区人民法院\n刑事判决书\n（2019）云0102刑初88号\n"
VERDICT = "被告人周明犯盗窃罪，判处有期徒刑七个月，并处罚金人民币二千元。"
REASONING = "本院认为，被告人周明秘密窃取他人财物，其行为已构成盗窃罪。"
THEFT = Labels(("盗窃",), ("264",), 7, "imprisonment", None, 2000)
FORM = {
    "被告人": "周明，男，1990年1月1日出生。",
    "指控事实": EVENT,
    "指控罪名": "盗窃罪",
    "量刑建议": "有期徒刑六至八个月",
    "判 决 理 由": "指控成立，被告人如实供述，从轻处罚。",
    "法律依据": "《中华人民共和国刑法》第二百六十四条",
    "判决结果": VERDICT,
    "权利告知": "如不服本判决，可以上诉。",
}


@pytest.mark.parametrize("row", ["{}\n{}\n", "{}\t{}\r\n", "{}：{}\n"])
def test_a_speedy_trials_form(row):
    (case,) = read_text(HEADING + "".join(row.format(*cells) for cells in FORM.items()))
    assert (case.fact, case.defendant, case.labels) == (f"【指控事实】{EVENT}", "周明", THEFT)


@pytest.mark.parametrize(
    ("text", "months"),
    [
        (f"经审理查明，{EVENT}{REASONING}", None),
        (f"经审理查明，{EVENT}依照《中华人民共和国刑法》第二百六十四条之规定，判决如下：{VERDICT}", 7),
        (f"【基本案情】{EVENT}\n【裁判结果】{VERDICT}\n【裁判理由】周明构成盗窃罪。", 7),
        (f"青禾区人民检察院\n起诉书\n经依法审查查明：\n{EVENT}\n本院认为，其行为触犯刑法，应当以盗窃罪追究。", None),
    ],
    ids=["no verdict", "no reasoning", "case report", "indictment"],
)
def test_an_excerpt_loses_its_outcome_too(text, months):
    (case,) = read_text(text)
    assert case.fact.endswith(EVENT)
    assert case.labels.months == months


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.translate(str.maketrans("人月一二十日金民青", "⼈⽉⼀⼆⼗⽇⾦⺠⻘")),
        lambda text: text.replace("。", "."),
        lambda text: text.replace("。", "．"),
        lambda text: text.translate(str.maketrans("。、", "｡､")),
        lambda text: text.replace("之规定，判决如下", "之规定，经审判委员会决定，作出如下判决"),
        lambda text: text.replace("判决如下", "现宣判如下"),
        lambda text: text.replace("之规定", "，〈中华人民共和国刑事诉讼法〉第二百零一条之规定"),
        lambda text: text.replace("如不服本判决，", "") + "第二百条 依照规定，判决：认定被告人无罪的，作出无罪判决。",
        lambda text: re.sub("(?s)上述事实.*已构成犯罪", "周明窃取财物，构成盗窃罪", text),
        lambda text: text.replace("被告人周明犯盗窃罪，判处", "对被告人周明以盗窃罪判处"),
        lambda text: text.replace("人民币二千元。", "2000（已缴纳）\n二、作案工具予以没收。"),
        lambda text: text.replace("二千元。", "二千元。二、被告人周明犯诈骗罪，证据不足，指控的犯罪不能成立。"),
    ],
)
def test_other_wording_and_typing_change_nothing(judgment, fact, retype):
    assert retype(judgment()) != judgment()
    (case,) = read_text(retype(judgment()))
    assert (case.fact, case.defendant, case.labels) == (fact, "周明", THEFT)


@pytest.mark.parametrize(
    "counts",
    [
        "被告人周明原犯诈骗罪，判处有期徒刑二年，缓刑三年，现撤销缓刑；犯盗窃罪，判处有期徒刑一年",
        "撤销被告人周明犯诈骗罪判处有期徒刑二年，缓刑三年的缓刑部分；被告人周明犯盗窃罪，判处有期徒刑一年",
        "被告人周明犯盗窃罪，判处有期徒刑一年，与犯诈骗罪被判处的有期徒刑二年并罚",
        "被告人周明犯盗窃罪，判处有期徒刑一年；其因犯诈骗罪被判处有期徒刑二年，数罪并罚",
        "被告人周明犯盗窃罪，判处有期徒刑一年，与（2018）云01刑初3号判决书以被告人周明犯诈骗罪判处的刑罚并罚",
    ],
)
def test_an_earlier_conviction_is_not_a_charge(judgment, counts):
    (case,) = read_text(judgment(f"{counts}，决定执行有期徒刑二年六个月。"))
    assert (case.defendant, case.labels) == ("周明", Labels(("盗窃",), ("264",), 30, "imprisonment"))


@pytest.mark.parametrize(
    ("sentence", "kind", "suspension"),
    [
        ("死刑（缓期二年执行），剥夺政治权利终身", "suspended_death", None),
        ("死刑，剥夺政治权利终身，缓期二年执行", "suspended_death", None),
        ("有期徒刑一年（缓刑二年）", "imprisonment", 24),
    ],
)
def test_a_suspension_that_stands_apart(judgment, sentence, kind, suspension):
    (case,) = read_text(judgment(f"被告人周明犯盗窃罪，判处{sentence}。"))
    assert (case.labels.penalty_kind, case.labels.suspension_months) == (kind, suspension)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("被告人周明和被告人吴远犯盗窃罪，均判处拘役三个月。", {"周明": 3, "吴远": 3}),
        (
            "被告人周明、吴远犯盗窃罪，判处被告人周明拘役一个月，判处被告人吴远罚金一千元。",
            {"周明": None, "吴远": None},
        ),
        ("被告人周明犯盗窃罪，判处拘役三个月。", {"周明": 3, "吴远": None}),
        ("一、被告人周明犯盗窃罪，判处拘役三个月。二、吴某犯盗窃罪，判处罚金一千元。", {"周明": 3, "吴某": 0}),
    ],
)
def test_nobody_is_lost_or_gets_anothers_sentence(judgment, verdict, expected):
    cases = read_text(judgment(verdict, names=("周明", "吴远")))
    assert {case.defendant: case.labels.months for case in cases} == expected
    assert all(case.note for case in cases if case.labels.months is None)


def test_an_appeal_without_its_heading_is_known_by_its_verdict():
    (case,) = read_text(f"原判认定：{EVENT}{REASONING}判决如下：一、撤销原判。二、原审{VERDICT}")
    assert (case.labels, "appeal" in case.note) == (Labels(), True)


def test_traditional_characters_are_refused_rather_than_read_as_a_fact():
    (refusal,) = read_text("被告人周明竊得手機。本院認為，構成盜竊罪。判決如下：判處拘役三個月。")
    assert "traditional" in refusal.cause
