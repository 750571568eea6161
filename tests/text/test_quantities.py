import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictor.text.intervals import MONEY_BOUNDS, alcohol_interval, interval_token, money_interval, weight_interval
from predictor.text.quantities import find_quantities

FORMS = {
    "CNY": {
        "拿走2.5万元": 25_000,
        "四十余万元": 400_000,
        "十八万元": 180_000,
        "十万零五百元": 100_500,
        "一万零二元": 10_002,
        "1亿2000万元": 120_000_000,
        "壹拾贰万叁仟肆佰伍拾陆元柒角捌分": 123_456.78,
        "值７６，５４３．２１元": 76_543.21,
        "现金3 400元": 3_400,
        "赔了他两万五": 25_000,
        "￥1,200.50": 1_200.5,
        "给了他500块": 500,
        "收了600人民币": 600,
        "一千零十元": 1_010,
        "三块五": 3.5,
        "3至5万元": 30_000,
        "5、6百元": 500,
        "二三十万元": 200_000,
        "800元至1000元": 800,
        "付给张三700元": 700,
        "赔偿李某1人民币5万元": 50_000,
    },
    "HKD": {"港币5000元": 5_000, "5000元港币": 5_000},
    "JPY": {"兑换9000日元": 9_000},
    "USD": {"五百万美金": 5_000_000, "US$300": 300},
    "g": {"零点五克": 0.5, "重2g": 2, "三斤半": 1_750, "2吨": 2_000_000, "500毫克": 0.5, "一百二十千克": 120_000},
    "mg/100ml": {
        "141.7 mg / 100 mL": 141.7,
        "每100毫升血液中含酒精186毫克": 186,
        "酒精含量0.8g/L": 80,
        "乙醇浓度2.01mg/ml": 201,
        "一百二十毫克每百毫升": 120,
    },
    "years": {"十七八岁": 17, "七旬老人": 70, "二十多岁": 20},
}


@pytest.mark.parametrize(
    ("text", "value", "unit"), [(text, value, unit) for unit, forms in FORMS.items() for text, value in forms.items()]
)
def test_reads_a_quantity(text, value, unit):
    assert [(found["value"], found["unit"]) for found in find_quantities(text)] == [(value, unit)]


@pytest.mark.parametrize(
    "text", ["住2单元301室", "2019年元旦", "三元里", "三块砖", "红砖500块。", "16G手机", "3克拉", "万岁"]
)
def test_leaves_other_numbers_alone(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("text", "minor"),
    [("十六周岁", True), ("不满18周岁", True), ("十八周岁以下", True), ("年满十八周岁", False), ("未满20周岁", False)],
)
def test_tells_minors_from_adults(text, minor):
    assert [found["minor"] for found in find_quantities(text)] == [minor]


def test_a_list_shares_its_unit_and_offsets_point_into_the_original():
    text = "𠮷\r\n分别卖了８００、1200、950元"
    found = [(text[item["start"] : item["end"]], item["value"]) for item in find_quantities(text)]
    assert found == [("８００", 800), ("1200", 1200), ("950元", 950)]


def in_chinese(number):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            high, low = divmod(number, size)
            return in_chinese(high) + name + ("零" if 0 < low < size // 10 else "") + (in_chinese(low) if low else "")
    return "零一二三四五六七八九"[number]


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**11))
def test_any_sum_reads_the_same_in_every_notation(number):
    for written in (str(number), f"{number:,}", in_chinese(number)):
        assert [found["value"] for found in find_quantities(f"骗得{written}元。")] == [number]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("019.,、-至一两十千万亿零点半余元块角分克斤岁旬价¥ mg/l%", max_size=14))
def test_quantities_are_ordered_and_apart(text):
    edges = [edge for found in find_quantities(text) for edge in (found["start"], found["end"])]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


def test_a_threshold_starts_its_interval():
    assert [money_interval(bound) for bound in (0, *MONEY_BOUNDS)] == list(range(1, 25))
    assert (money_interval(999.99), money_interval(4_999_999)) == (1, 23)
    assert weight_interval(49.9) + 1 == weight_interval(50)
    assert alcohol_interval(79.9) + 1 == alcohol_interval(80)


def test_foreign_money_takes_the_interval_of_its_worth():
    dollars, yuan = find_quantities("1万美元，6.7万元")
    assert interval_token(dollars) == interval_token(yuan)
