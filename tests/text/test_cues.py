import pytest

from predictor.text.clauses import split_clauses
from predictor.text.factors import FACTOR_KINDS, find_factors
from predictor.text.procedure import exhibit_lists, is_procedure
from predictor.text.scope import out_of_scope

STATED = {
    "surrender": "系自首",
    "confession": "如实供述罪行",
    "guilty_plea": "自愿认罪认罚",
    "recidivism": "是累犯",
    "prior_conviction": "曾因盗窃被法院判处拘役",
    "attempt": "因意志以外的原因未得逞",
    "accessory": "起次要作用",
    "meritorious_service": "有立功表现",
    "restitution": "已赔偿损失",
    "forgiveness": "取得谅解",
    "minor_offender": "作案时未满十八周岁",
    "slight_injury": "构成轻微伤",
    "minor_injury": "致人轻伤",
    "minor_injury_2": "属轻伤二级",
    "minor_injury_1": "属轻伤（一级）",
    "serious_injury": "致人重伤",
    "serious_injury_2": "属二级重伤",
    "serious_injury_1": "属重伤一级",
    "death": "经抢救无效死亡",
}


@pytest.mark.parametrize("kind", FACTOR_KINDS)
def test_finds_each_factor(kind):
    assert [(factor.kind, factor.negated) for factor in find_factors(STATED[kind])] == [(kind, False)]


@pytest.mark.parametrize(
    "text", ["不构成自首", "未取得被害人的谅解", "无犯罪前科", "无力赔偿", "系从犯的意见，与事实不符，不予采纳"]
)
def test_a_denied_factor_is_negated(text):
    assert [factor.negated for factor in find_factors(text)] == [True]


@pytest.mark.parametrize("text", ["他来自首都", "被害人未满十四周岁", "要求对方赔偿", "从犯罪现场离开"])
def test_lookalikes_are_no_factors(text):
    assert find_factors(text) == []


def test_a_denial_stays_in_its_clause():
    text = "𠮷某 不构成自首，但系坦白"
    assert [(text[start:end], negated) for _, start, end, negated in find_factors(text)] == [
        ("自首", True),
        ("坦白", False),
    ]


@pytest.mark.parametrize(
    "clause", ["上述事实", "证人林某的证言", "有户籍证明、到案经过等证据证实", "足以认定", "次日被刑事拘留"]
)
def test_procedure(clause):
    assert is_procedure(clause)


@pytest.mark.parametrize(
    "clause", ["公诉机关指控林某窃取手机", "指使他人作出虚假证言", "经鉴定为轻伤二级", "撕毁笔录后殴打民警"]
)
def test_not_procedure(clause):
    assert not is_procedure(clause)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("他偷了", "too short"),
        ("The defendant took a phone from the shop.", "not in Chinese"),
        ("被告人は店で携帯電話を盗んだとして起訴されました。", "not in Chinese"),
        ("原告林某与被告周某因房屋租赁发生争议，请求判令被告支付租金。", "a civil case"),
        ("原告不服市场监管局的行政处罚决定，提起行政诉讼。", "an administrative case"),
    ],
)
def test_out_of_scope(text, reason):
    assert reason in out_of_scope(text)


@pytest.mark.parametrize(
    "text", ["林某趁店员不备拿走一部iPhone XS Max手机。", "被告人林某在法院判令其向原告还款的民事判决生效后转移财产。"]
)
def test_in_scope(text):
    assert out_of_scope(text) is None


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        (
            "林某倾倒废液。上述事实，有证人证言，称重记录，危险废物名录为证。另查明林某系初犯。",
            ["上述事实，有证人证言，称重记录，危险废物名录为证"],
        ),
        ("公诉机关当庭出示了合同，收据，认为林某有罪。", ["公诉机关当庭出示了合同，收据，"]),
        ("林某向法庭提供伪造的借条，骗得判决。", []),
    ],
)
def test_a_list_of_exhibits_runs_to_the_end_of_its_sentence(text, listed):
    assert [text[start:end] for start, end in exhibit_lists(text)] == listed


def test_a_short_aside_stays_in_its_clause():
    text = "林某向周某（男，33岁）出售手机，得款三百元，1）另有一起"
    assert [text[start:end] for start, end in split_clauses(text)] == [
        "林某向周某（男，33岁）出售手机",
        "得款三百元",
        "1）另有一起",
    ]
