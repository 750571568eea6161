import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.articles import restore_suffixes
from annotation.formats.charges import find_charge
from annotation.formats.labels import parse_articles, parse_charges, parse_fine, parse_term
from annotation.formats.numerals import parse_date, parse_number
from annotation.formats.selective_charges import SELECTIVE_CHARGES
from annotation.law.seed import load_seed

DRUGS = "走私、贩卖、运输、制造毒品"
OFFICIAL = [name for name, charge in load_seed().charges.items() if charge.status == "official"]


@pytest.mark.parametrize(
    ("written", "charges"),
    [
        ("盗窃罪", ("盗窃",)),
        ("盗窃罪；诈骗罪；盗窃", ("盗窃", "诈骗")),
        ("盗窃、抢夺", ("盗窃", "抢夺")),
        ("盗窃罪和诈骗罪", ("盗窃", "诈骗")),
        (f"盗窃、{DRUGS}、容留他人吸毒", ("盗窃", DRUGS, "容留他人吸毒")),
        ("[走私、贩卖、运输、制造]毒品", (DRUGS,)),
        ("['盗窃', '[窝藏、包庇]']", ("盗窃", "窝藏、包庇")),
        ("贩卖、运输毒品罪", (DRUGS,)),
        ("非法持有枪支", ("非法持有、私藏枪支、弹药",)),
        ("容留卖淫", ("引诱、容留、介绍卖淫",)),
        ("偷越国境罪", ("偷越国（边）境",)),
        ("故意杀人罪（未遂）", ("故意杀人",)),
        ("偷税", ("偷税",)),
        ("销售假药", ("生产、销售假药",)),
        ("[盗窃、抢夺][枪支、弹药、爆炸物]", ("盗窃、抢夺枪支、弹药、爆炸物",)),
        ("[组织、强迫、引诱、容留、介绍]卖淫", ("组织、强迫、引诱、容留、介绍卖淫",)),
        (None, ()),
    ],
)
def test_charges(written, charges):
    assert parse_charges(written) == charges


@pytest.mark.parametrize("unknown", ["偷东西", "非法持有", "毒品"])
def test_an_unknown_charge_is_named(unknown):
    with pytest.raises(ValueError, match=f"“{unknown}”"):
        parse_charges(f"盗窃、{unknown}")


def test_every_official_charge_reads_as_itself():
    assert [find_charge(f"{name}罪") for name in OFFICIAL] == OFFICIAL
    assert {name for name, _ in SELECTIVE_CHARGES} <= load_seed().charges.keys()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(OFFICIAL), min_size=1, max_size=4, unique=True), st.sampled_from(["；", "罪、", ", "]))
def test_any_list_of_charges_splits_back(charges, separator):
    assert parse_charges(separator.join(charges)) == tuple(charges)


@pytest.mark.parametrize(
    ("written", "articles"),
    [
        ([264, "264", 264.0], ("264",)),
        ("第二百六十四条", ("264",)),
        ("133条之一", ("133-1",)),
        ("133之1；第 264 条", ("133-1", "264")),
        ("[234, 293]", ("234", "293")),
        ("第三百四十七条第一、四款、第六十七条第三款", ("347",)),
        ("《中华人民共和国刑法（2015年）》:第二百六十四条;《中华人民共和国刑事诉讼法》:第二百零一条", ("264",)),
        ("刑法第一百三十三条之一第一款第（二）项", ("133-1",)),
    ],
)
def test_articles(written, articles):
    assert parse_articles(written) == articles


@pytest.mark.parametrize("unknown", ["999", "264-7", "盗窃", "264.5", "-264", 0])
def test_an_unknown_article_is_named(unknown):
    with pytest.raises(ValueError, match=f"“{unknown}”"):
        parse_articles(unknown)


@pytest.mark.parametrize(
    ("articles", "charges", "restored"),
    [
        (["133"], ["危险驾驶"], ("133-1",)),
        (["133"], ["交通肇事"], ("133",)),
        (["133"], ["交通肇事", "危险驾驶"], ("133", "133-1")),
        (["133"], [], ("133",)),
        (["133", "133-1"], ["危险驾驶"], ("133", "133-1")),
        (["287", "264"], ["帮助信息网络犯罪活动"], ("287-2", "264")),
    ],
)
def test_the_charge_tells_which_article_is_meant(articles, charges, restored):
    assert restore_suffixes(articles, charges) == restored


@pytest.mark.parametrize(
    ("written", "months"),
    [
        *[
            (form, 18)
            for form in (18, 18.0, "1.8E+01", "１８", "18个月", "一年六个月", "一年半", "1.5年", "1 year 6 months")
        ],
        ("有期徒刑十年零三个月", 123),
        ("拘役一个月十五天", 1),
        ("半年", 6),
        ("无期徒刑", -1),
        ("死缓", -2),
        ("免予刑事处罚", 0),
        ({"death_penalty": True, "imprisonment": 12, "life_imprisonment": False}, -2),
        ("", None),
    ],
)
def test_terms(written, months):
    assert parse_term(written) == months


@pytest.mark.parametrize("written", ["很久", -3, 10**12, True, "三年以下", "3-5年", {"years": 3}])
def test_an_unclear_term_is_refused(written):
    with pytest.raises(ValueError, match="term"):
        parse_term(written)


@pytest.mark.parametrize(
    "written", [15000, "15,000.00", "¥15000", "1.5万元", "一万五千元", "人民币壹万伍仟元整", "一万五"]
)
def test_fines(written):
    assert parse_fine(written) == 15000


@pytest.mark.parametrize("written", ["15.000", "15,5", -1, 2**63, "若干"])
def test_an_unclear_fine_is_refused(written):
    with pytest.raises(ValueError, match="fine"):
        parse_fine(written)


@pytest.mark.parametrize(
    ("written", "number"), [("一万零五", 10005), ("二百零一", 201), ("十二", 12), ("二〇一九", 2019)]
)
def test_numbers(written, number):
    assert parse_number(written) == number


@pytest.mark.parametrize(
    "written",
    ["2019/5/20", "2019年5月20日", "二〇一九年五月二十日", 20190520, "20.05.2019", datetime.date(2019, 5, 20)],
)
def test_dates(written):
    assert parse_date(written) == "2019-05-20"


@pytest.mark.parametrize("written", [43605, "20 May 2019", "May 20, 2019", "2019-05-20T00:00:00"])
def test_dates_as_spreadsheets_save_them(written):
    assert parse_date(written) == "2019-05-20"


def test_an_ambiguous_date_is_refused():
    with pytest.raises(ValueError, match="day-first"):
        parse_date("01/02/2019")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123一二十百万零半.,、-年个月条之第款（）《》刑法盗窃罪元e", max_size=14))
def test_parsers_answer_or_raise_value_error(text):
    for parse, kind in ((parse_charges, tuple), (parse_articles, tuple), (parse_term, int), (parse_fine, int)):
        try:
            assert isinstance(parse(text), kind | None)
        except ValueError as error:
            assert str(error)
