import pytest

from predictor.schema import Fact
from predictor.text import TextOptions, prepare

CATALOG = (
    "盗窃",
    "诈骗",
    "走私、贩卖、运输、制造毒品",
    "窝藏、包庇",
    "偷越国（边）境",
    "虚报注册资本",
    "以危险方法危害公共安全",
)
CHARGES = (*CATALOG, "贩卖毒品", "包庇", "××")
UNLISTED = ("掩饰、隐瞒犯罪所得", "破坏计算机信息系统", "侵犯著作权", "妨害传染病防治", "抢劫罪、强奸")


def read(text, defendant=None):
    return "".join(prepare(Fact(text, defendant), TextOptions(segmenter="jieba", charge_names=CATALOG)).tokens)


@pytest.mark.parametrize("frame", ["其行为已构成{}。", "应当以{}追究刑事责任。", "曾因犯{}被捕。", "因涉嫌{}被拘留。"])
def test_any_named_charge_reads_the_same(frame):
    assert {read(frame.format(f"{name}罪")) for name in CHARGES + UNLISTED} == {frame.format("<charge>")}


@pytest.mark.parametrize("frame", ["因涉嫌{}被拘留。", "其行为构成{}。", "曾因{}被判刑。"])
def test_a_listed_charge_needs_no_suffix(frame):
    assert {read(frame.format(name)) for name in CHARGES} == {frame.format("<charge>")}


def test_a_listed_charge_needs_no_cue():
    assert {read(f"承认{name}罪。") for name in CHARGES} == {"承认<charge>。"}


@pytest.mark.parametrize(
    "text",
    [
        "犯罪嫌疑人盗窃了手机。",
        "以非法占有为目的实施犯罪。",
        "因盗窃被发现而逃跑。",
        "构成自首并自愿认罪。",
        "携带管制刀具。",
        "医生建议住院。",
        "认定为犯罪未遂。",
    ],
)
def test_the_act_stays(text):
    assert read(text) == text


@pytest.mark.parametrize(
    "citation",
    [
        "《中华人民共和国刑法》第二百六十四条",
        "刑法第133条之一第一款第（二）项",
        "《刑法》第三百四十七条第一、四款、第六十七条",
        "《刑法》××××",
    ],
)
def test_any_cited_article_reads_the_same(citation):
    assert read(f"触犯了{citation}之规定") == "触犯了<article>之规定"


@pytest.mark.parametrize(
    "proposal",
    [
        "判处有期徒刑一年至二年，并处罚金人民币2000元，可适用缓刑",
        "对其在三年以上五年以下量刑",
        "判处死刑，缓期二年执行",
        "判处拘役2个月",
    ],
)
def test_any_proposed_sentence_reads_the_same(proposal):
    assert read(f"建议{proposal}。") == "建议<sentence>。"


@pytest.mark.parametrize("name", ["李某某", "王某1", "王1某", "钱XX", "张某甲", "刘×", "雷＊甲", "欧阳某", "于某"])
def test_shortened_names_go(name):
    assert read(f"他打了{name}。") == "他打了<name>。"


def test_full_names_go_at_every_mention():
    text = "被告人赵明川、孙海生盗窃了手机。赵明川望风，孙海生将被害人周芸推倒，周芸受伤。"
    assert read(text) == "被告人<name>、<name>盗窃了手机。<name>望风,<name>将被害人<name>推倒,<name>受伤。"


@pytest.mark.parametrize(
    "text", ["被告人于当晚离开", "被告人曾多次饮酒", "被害人陈述", "被告人符合条件", "被告人向他借钱"]
)
def test_words_after_a_role_stay(text):
    assert read(text) == text


def test_only_the_defendant_is_marked():
    assert read("李某与李某某、李某甲进屋", "李某") == "<defendant>与<name>、<name>进屋"
    assert read("青禾公司向王某付款", "青禾公司") == "<defendant>向<name>付款"


def test_digit_strings_and_struck_out_words_become_placeholders():
    assert (
        read("21时30分驾驶京A00000号车，拨打13800000000，××××他人3次")
        == "<time>驾驶京<num>号车,拨打<num>,<masked>他人<count_3>次"
    )
