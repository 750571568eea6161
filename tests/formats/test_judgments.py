import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.formats.reading import read_text
from annotation.formats.records import CaseRecord, Labels

DRUGS = "走私、贩卖、运输、制造毒品"


def test_a_whole_judgment(judgment, fact):
    assert read_text(judgment()) == [
        CaseRecord(
            fact=fact,
            defendant="周明",
            labels=Labels(("盗窃",), ("264",), 7, "imprisonment", None, 2000),
            case_number="（2019）云0102刑初88号",
            court="云溪市青禾区人民法院",
            decided_on="2019-05-20",
            document=judgment(),
        )
    ]


@pytest.mark.parametrize(
    ("sentence", "months", "kind", "suspension", "fine"),
    [
        ("判处有期徒刑一年零六个月，宣告缓刑二年", 18, "imprisonment", 24, None),
        ("判处有期徒刑3年6个月（已折抵刑期一个月），罚金1.5万元", 42, "imprisonment", None, 15000),
        ("判处有期徒刑三年，缓期四年执行", 36, "imprisonment", 48, None),
        ("判处拘役四个月，缓刑六个月，并处罚金￥2,000元", 4, "detention", 6, 2000),
        ("判处拘役一个月；指控其犯诈骗罪不能成立", 1, "detention", None, None),
        ("判处拘役一个月，与前罪并罚，判处拘役三个月", 3, "detention", None, None),
        ("判处管制一年", 12, "control", None, None),
        ("单处罚金人民币五千元", 0, "fine", None, 5000),
        ("免予刑事处罚", 0, "exemption", None, None),
        ("判处无期徒刑，剥夺政治权利终身，并处没收个人全部财产", -1, "life", None, None),
        ("判处死刑，缓期二年执行，剥夺政治权利终身", -2, "suspended_death", None, None),
        ("判处死刑，剥夺政治权利终身", -2, "death", None, None),
        ("判处有期徒刑十年，剥夺政治权利二年，并处罚金二万元", 120, "imprisonment", None, 20000),
        (
            "判处有期徒刑一年，与前罪抢劫罪判处的有期徒刑三年并罚，决定执行有期徒刑三年六个月",
            42,
            "imprisonment",
            None,
            None,
        ),
        (
            "判处有期徒刑一年；原犯抢劫罪，判处有期徒刑三年，缓刑四年，撤销缓刑，决定执行有期徒刑四年",
            48,
            "imprisonment",
            None,
            None,
        ),
        ("判处有期徒刑一年，合并其犯抢劫罪未执行的刑罚，决定执行有期徒刑二年", 24, "imprisonment", None, None),
        (
            "判处有期徒刑一年；因犯抢劫罪，于2016年被判处有期徒刑三年，数罪并罚，决定执行有期徒刑四年",
            48,
            "imprisonment",
            None,
            None,
        ),
        ("判处有期徒刑一年。二、责令被告人周明退赔被害人3000元，犯罪所得予以追缴", 12, "imprisonment", None, None),
    ],
)
def test_sentences(judgment, sentence, months, kind, suspension, fine):
    (case,) = read_text(judgment(f"被告人周明犯盗窃罪，{sentence}。"))
    assert case.labels == Labels(("盗窃",), ("264",), months, kind, suspension, fine)


@pytest.mark.parametrize(
    "revocation",
    [
        "撤销本院（2017）云0102刑初5号刑事判决对被告人周明犯抢劫罪判处有期徒刑三年，缓刑四年的缓刑部分。",
        "撤销本院（2017）云0102刑初5号刑事判决书中“被告人周明犯抢劫罪，判处有期徒刑三年，缓刑四年”的缓刑部分。",
        "撤销云溪县人民法院刑事判决第一项，即：被告人周明犯抢劫罪，判处有期徒刑三年，缓刑四年。",
    ],
)
def test_a_revoked_suspension_is_not_this_case(judgment, revocation):
    verdict = f"一、{revocation}\n二、被告人周明犯盗窃罪，判处有期徒刑一年，与原判并罚，决定执行有期徒刑三年六个月。"
    (case,) = read_text(judgment(verdict))
    assert case.labels == Labels(("盗窃",), ("264",), 42, "imprisonment")


def test_several_defendants_in_the_verdicts_order(judgment):
    verdict = (
        "一、被告人吴远犯贩卖毒品罪，判处有期徒刑七年，并处罚金一万元；犯盗窃罪，判处有期徒刑一年，并处罚金二千元，"
        "数罪并罚，决定执行有期徒刑七年六个月，并处罚金一万二千元。\n二、被告人周明、郑海犯盗窃罪，各判处拘役五个月。\n"
        "三、被告人冯亮无罪。"
    )
    basis = (
        "《中华人民共和国刑法》第三百四十七条第三款、第二百六十四条、第六十九条，《中华人民共和国刑事诉讼法》第二百条"
    )
    cases = read_text(judgment(verdict, basis, names=("周明", "吴远", "郑海", "冯亮")))
    assert [(case.defendant, case.labels) for case in cases] == [
        ("吴远", Labels((DRUGS, "盗窃"), ("347", "264"), 90, "imprisonment", None, 12000)),
        ("周明", Labels(("盗窃",), ("264",), 5, "detention")),
        ("郑海", Labels(("盗窃",), ("264",), 5, "detention")),
        ("冯亮", Labels(not_guilty=True)),
    ]


def test_a_verdict_that_names_the_charge_first(judgment):
    (case,) = read_text(judgment("以盗窃罪判处被告人周明拘役二个月。"))
    assert (case.defendant, case.labels) == ("周明", Labels(("盗窃",), ("264",), 2, "detention"))


def test_a_company_and_its_manager(judgment):
    verdict = (
        "一、被告单位云溪青禾（集团）有限公司犯单位行贿罪，判处罚金五十万元。二、被告人周明犯单位行贿罪，免予刑事处罚。"
    )
    cases = read_text(judgment(verdict, "《中华人民共和国刑法》第三百九十三条"))
    assert cases[0].defendant == "云溪青禾（集团）有限公司"
    assert [(case.labels.penalty_kind, case.labels.fine) for case in cases] == [("fine", 500000), ("exemption", None)]


@pytest.mark.parametrize(
    ("verdict", "labels", "why"),
    [
        ("被告人周明犯偷窃罪，判处拘役一个月。", Labels(), "偷窃"),
        ("被告人周明犯盗窃罪，判处有期徒刑X年，并处罚金一千元。", Labels(("盗窃",), ("264",)), "penalty"),
        (
            "被告人周明犯盗窃罪，判处拘役一个月；犯诈骗罪，判处拘役二个月。",
            Labels(("盗窃", "诈骗"), ("264",)),
            "combined",
        ),
        ("被告人周明、吴远犯盗窃罪，分别判处有期徒刑一年、八个月。", Labels(("盗窃",), ("264",)), "several"),
        ("被告人周明犯诈骗罪，判处拘役一个月。", Labels(("诈骗",), (), 1, "detention"), "article"),
        ("被告人周明犯盗窃罪，判处有期徒刑一年六个。", Labels(("盗窃",), ("264",)), "penalty"),
        ("本案终止审理。", Labels(), "no sentence"),
    ],
)
def test_what_is_unsure_stays_unlabelled(judgment, fact, verdict, labels, why):
    case = read_text(judgment(verdict))[0]
    assert (case.fact, case.labels) == (fact, labels)
    assert why in case.note


def test_an_appeal_is_unlabelled_and_holds_no_verdict():
    (case,) = read_text(
        "云溪市中级人民法院\n刑事裁定书\n（2019）云01刑终9号\n原公诉机关青禾区人民检察院。\n"
        "上诉人（原审被告人）周明，男，1990年1月1日出生。\n"
        "青禾区人民法院审理周明盗窃一案，原审判决认定被告人周明犯盗窃罪，判处有期徒刑七个月。\n"
        "原判认定，2019年3月5日，周明在云溪市场窃得手机一部。\n原审法院认为，周明构成盗窃罪，判处有期徒刑七个月。\n"
        "经审理查明的事实与一审相同。\n本院认为，原判正确。依照《中华人民共和国刑事诉讼法》第二百三十六条之规定，裁定如下：\n"
        "驳回上诉，维持原判。"
    )
    assert (case.fact, case.labels) == ("原判认定，2019年3月5日，周明在云溪市场窃得手机一部。", Labels())
    assert (case.defendant, "appeal" in case.note) == ("周明", True)


def test_a_civil_judgment_is_refused():
    (refusal,) = read_text(
        "云溪市人民法院\n民事判决书\n原告周明诉被告吴远借款一案。本院认为，借款应还。判决如下：被告还款。"
    )
    assert "civil" in refusal.cause


def test_the_indictment_stands_in_for_a_finding_that_only_agrees(judgment):
    (case,) = read_text(judgment(finding="经审理查明的事实与指控一致。另查明，周明已退赃。"))
    assert case.fact == "公诉机关指控，2019年3月，被告人周明在市场内窃取他人财物。\n另查明，周明已退赃。"


def test_counts_are_kept_and_their_evidence_is_not(judgment):
    first, second = (
        "经审理查明：一、2019年3月5日，周明在市场窃得手机一部。",
        "二、2019年4月1日，周明在车站窃得钱包一个。",
    )
    evidence = "上述事实，有下列证据证实：1、2019年3月6日的证人证言。2、现场照片。"
    assert read_text(judgment(finding=first + evidence + second))[0].fact == f"{first}\n{second}"


def test_a_view_on_procedure_is_not_the_reasoning(judgment, fact):
    assert read_text(judgment().replace("现已审理终结。", "本院认为可以适用简易程序。"))[0].fact == fact


def test_a_judgment_cut_off_before_its_verdict_still_loses_its_reasoning(judgment, fact):
    text = judgment()
    (case,) = read_text(text[text.index("公诉机关") : text.index("依照")])
    assert (case.fact, case.labels, case.note) == (fact, Labels(), "the document has no verdict")


def test_a_web_pages_menus_are_left_out(judgment, fact):
    (case,) = read_text("首页\n民事案件\n" * 80 + "周明盗窃罪一审刑事判决书\n" + judgment())
    assert (case.fact, case.court) == (fact, "云溪市青禾区人民法院")


def test_judgments_in_one_file(judgment):
    cases = read_text(judgment() + "\n" + judgment("被告人吴远犯盗窃罪，免予刑事处罚。", names=["吴远"]))
    assert [(case.defendant, case.labels.months) for case in cases] == [("周明", 7), ("吴远", 0)]


@pytest.mark.parametrize(
    "text", [" 周明窃得手机一部。\r\n", "法院作出民事判决书，判决如下：周明还款。被告人周明拒不执行。"]
)
def test_other_text_is_one_case_unchanged(text):
    assert read_text(text) == [CaseRecord(text)]


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(18, 45), st.integers(9, 14), st.sampled_from(["{}", "- {} -", "第 {} 页 共 9 页"]))
def test_line_breaks_and_page_numbers_change_nothing(judgment, width, height, page_number):
    running = "".join(judgment().split())
    lines = [running[start : start + width] for start in range(0, len(running), width)]
    pages = [lines[start : start + height] for start in range(0, len(lines), height)]
    text = "\n".join(line for number, page in enumerate(pages, 1) for line in [*page, page_number.format(number)])
    (case,), (clean,) = read_text(text), read_text(judgment())
    assert (case.fact, case.labels, case.decided_on) == (clean.fact, clean.labels, clean.decided_on)
