"""Finds money, ages, weights and blood alcohol in running text."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from predictor.schema import Quantity
from predictor.text.folding import HAN, fold
from predictor.text.numerals import DIGIT, MAGNITUDES, NUMBER, parse_number

ADULT_AGE = 18


class _Reading(NamedTuple):
    """What the words around a number make of it."""

    kind: str
    unit: str
    end: int
    scale: Decimal = Decimal(1)
    remainder: Decimal = Decimal(0)  # the 角 and 分 after 元, the 半 after 斤


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


def _any_of(table: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(table, key=len, reverse=True)))


_CURRENCIES = _spellings(
    {
        "CNY": "人民币 人民幣 RMB rmb CNY ¥",
        "USD": "美元 美金 美刀 USD US$ $",
        "HKD": "港币 港幣 港元 HKD HK$",
        "EUR": "欧元 EUR €",
        "GBP": "英镑 GBP £",
        "JPY": "日元 日币 日圆 JPY",
        "KRW": "韩元 韩币",
        "TWD": "新台币 台币",
        "MOP": "澳门元 澳门币 葡币",
        "AUD": "澳元 澳大利亚元",
        "CAD": "加元 加币 加拿大元",
        "SGD": "新加坡元 新加坡币 新币",
        "RUB": "卢布",
        "THB": "泰铢",
        "VND": "越南盾 越盾 越南币",
        "MMK": "缅币 缅元",
    }
)
_GRAMS = _spellings(
    {
        "0.001": "毫克 mg ㎎",
        "1": "克 公克 g G",
        "50": "市两",
        "500": "斤 市斤",
        "1000": "千克 仟克 公斤 kg KG Kg ㎏",
        "1000000": "吨 噸 公吨",
    }
)
_ROUGHLY = "(?:[余多几来]|左右)? ?"
_CURRENCY = _any_of(_CURRENCIES)

_NUMBER = re.compile(rf"{NUMBER}|半(?=公?[斤克吨])")
_DATE_OR_COUNT = re.compile("[年月时分点号次名]|日(?![元币圆])|人(?!民)")
_RANGE_JOINT = re.compile(r"[余多]?(?:至|到|或者?|[-~—–－]{1,2})")

_YUAN = re.compile(
    rf"{_ROUGHLY}(?:(?P<foreign>{_CURRENCY})(?:(?<=元)|(?!(?:现金|共计|约)?(?:[0-9十]|{DIGIT}[十百千万佰仟])))|(?P<yuan>[元圆](?![旦宵]|月[0-9份])|块钱)|(?P<kuai>块))"
    rf"(?:零?(?P<jiao>[0-9]|{DIGIT})[角毛])?(?:零?(?P<fen>[0-9]|{DIGIT})分(?![钟别给成之]))?"
    rf"(?:(?<=块)(?P<dimes>[0-9]|{DIGIT})(?=钱|[^{HAN}0-9]|$))?(?:的?(?P<named>{_CURRENCY})(?![0-9]))?"
)
_DIMES = re.compile(rf"[角毛](?:(?P<fen>[0-9]|{DIGIT})分?)?(?:钱|(?=[,。;]|的价|$))")
_CURRENCY_BEFORE = re.compile(rf"({_CURRENCY})(?:现金|现钞|共计|合计|共|计|约|为|达|:| ){{0,3}}$")
_MONEY_CUE = re.compile(
    r"(?:现金|[价款费资钱薪]|价值|金额|数额|获利|[赔补]偿?|损失|[骗窃抢偷借欠卖花付赚给贿]|分得|索要|收[取受]|转账|挪用|贪污|利息)[^,。;]{0,8}$"
)
_SUM_CUE = re.compile(
    r"(?:现金|[赃货借贷欠存]款|价值|[要售作]价|金额|获利|好处费|工资)(?:共计|合计|共|计|约|为|达){0,2}$"
)
_MEASURE_WORD = re.compile(
    r"[余多]?[张个只件条支台部辆次人名份包箱瓶盒袋粒颗片枚株棵根头套本册笔吨米亩平立公升毫股字年月日号天时点分户尾发伏度步倍%A-Za-z某]"
)
_PLACE_AFTER_YUAN = re.compile("元[里区桥村镇乡路街巷县店化论素]")
_COUNTED_IN_PIECES = re.compile("(?:[砖板瓦石表牌皂片锭地件]|电池|电瓶|玻璃|银元)[^,。;]{0,3}$")
_WORD_GOES_ON = re.compile(f"(?![的后给买卖就作左以现])[{HAN}]")

_WEIGHT = re.compile(rf"{_ROUGHLY}(?P<unit>{_any_of(_GRAMS)})(?![A-Za-z拉]|内存|手机|网络)(?P<rest>半|{DIGIT}两)?")
_WEIGHT_CUE = re.compile(r"(?:重|毒|海洛因|苯丙胺|氯胺酮|麻|粉|金)[^,。;]{0,6}$")
_STORAGE_SIZES = {2, 3, 4, 5, 8, 16, 32, 64, 128, 256, 512}

_CONCENTRATION = re.compile(
    r" ?\(?(?P<mass>毫克|mg|㎎|克|g)(?:%|(?:/|每) ?"
    r"(?P<volume>(?:每?(?:100|1oo|一?百)) ?(?:毫升|m[l1i]|㎖)|dl|分升|毫升|ml|㎖|升|l))",
    re.IGNORECASE,
)
_ALCOHOL_CUE = re.compile("酒|乙醇|血")
_PER_100_ML_BEFORE = re.compile(r"(?:100|百) ?(?:毫升|ml)的?[^,。;0-9]{0,4}血[^。;0-9]{0,14}$", re.IGNORECASE)
_BLOOD_ALCOHOL_BEFORE = re.compile(r"血[^,。;]{0,8}(?:酒精|乙醇)(?:含量|浓度)值?(?:为|是|高?达到?|:){0,2}$")

_AGE = re.compile(r"[余多几来]?(?:[周虚实足]?[岁歲]|(?P<decades>旬)|(?P<months>个多?月大))")
_AGE_BEFORE = re.compile(r"(?:年龄[为是:]?|现年|殁年|时年|年仅|年满)$")
_UNDER_BEFORE = re.compile(r"(?:[未不没]有?年?[满滿足到达及]到?|[小低]于|差[^,。]{1,6}满)$")


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity in text order. A range or an "over" gives its lower bound."""
    folded = fold(text)
    quantities = read_quantities(folded.text)
    for quantity in quantities:
        quantity["start"], quantity["end"] = folded.original(quantity["start"], quantity["end"])
    return quantities


def read_quantities(text: str) -> list[Quantity]:
    """As `find_quantities`, on a folded text."""
    found: list[Quantity] = []
    unitless: list[re.Match[str]] = []  # since the last quantity; they may share the next one's unit
    position = 0
    while number := _NUMBER.search(text, position):
        position = number.end()
        if _DATE_OR_COUNT.match(text, position):  # most numbers are, and no reader would take them
            unitless.append(number)
            continue
        value = Decimal("0.5") if number[0] == "半" else parse_number(number[0])
        reading = next(filter(None, (reader(text, number, value) for reader in _READERS)), None)
        if reading is None:
            unitless.append(number)
            continue
        position = reading.end
        start = number.start()
        if unitless and (lower := _lower_bound(text, unitless[-1], number, value)) is not None:
            start, value = unitless.pop().start(), lower
        listed = _listed_before(text, unitless, start) if reading.kind != "alcohol" else []
        found.extend(_quantity(text, reading, *item.span(), parse_number(item[0])) for item in listed)
        quantity = _quantity(text, reading, start, reading.end, value)
        if found and _closes_range(text, found[-1], quantity):
            found[-1]["end"] = quantity["end"]
        else:
            found.append(quantity)
        unitless.clear()
    return found


def _quantity(text: str, reading: _Reading, start: int, end: int, number: Decimal) -> Quantity:
    value = float(number * reading.scale + reading.remainder)
    quantity = Quantity(kind=reading.kind, start=start, end=end, value=value, unit=reading.unit)
    if reading.kind == "age":
        under = bool(_before(_UNDER_BEFORE, text, start)) or text.startswith("以下", end)
        quantity["minor"] = value < ADULT_AGE or (under and value == ADULT_AGE)
    return quantity


def _lower_bound(text: str, first: re.Match[str], second: re.Match[str], upper: Decimal) -> Decimal | None:
    """The start of a range whose unit is written once: 3至5万元, 3、4千元."""
    joint = text[first.end() : second.start()]
    if (joint != "、" and not _RANGE_JOINT.fullmatch(joint)) or text.endswith("某", 0, first.start()):
        return None
    lower = parse_number(first[0])
    for character in reversed(second[0]):
        if character not in MAGNITUDES or lower * MAGNITUDES[character] > upper:
            break
        lower *= MAGNITUDES[character]
    if joint == "、":
        neighbours = lower < upper <= 2 * lower and (len(first[0]) == 1 or upper - lower == 1)
        return lower if neighbours else None
    return lower if 0 < lower < upper else None


def _listed_before(text: str, unitless: list[re.Match[str]], start: int) -> list[re.Match[str]]:
    """The earlier items of a list whose unit is written once: 800、1200、950元."""
    listed = []
    for number in reversed(unitless):
        is_label = len(number[0]) == 1 or re.match("[某A-Za-z×*-]", text[max(number.start() - 1, 0)])
        if number.end() != start - 1 or text[start - 1] not in "、和及" or is_label:
            break
        listed.append(number)
        start = number.start()
    return listed[::-1]


def _closes_range(text: str, first: Quantity, second: Quantity) -> bool:
    joined = _RANGE_JOINT.fullmatch(text, first["end"], second["start"])
    return bool(joined) and first["unit"] == second["unit"] and first["value"] < second["value"]


def _before(pattern: re.Pattern[str], text: str, position: int, reach: int = 30) -> re.Match[str] | None:
    return pattern.search(text, max(position - reach, 0), position)


def _read_alcohol(text: str, number: re.Match[str], value: Decimal) -> _Reading | None:
    if unit := _CONCENTRATION.match(text, number.end()):
        volume = (unit["volume"] or "dl").lower()
        millilitres = {"毫升": 1, "ml": 1, "㎖": 1, "升": 1000, "l": 1000}.get(volume, 100)
        milligrams = 1000 if unit["mass"].lower() in ("克", "g") else 1
        if (millilitres, milligrams) == (100, 1) or _before(_ALCOHOL_CUE, text, number.start(), 60):
            return _Reading("alcohol", "mg/100ml", unit.end(), Decimal(milligrams * 100) / millilitres)
        return None
    unit = _WEIGHT.match(text, number.end())
    if unit and _GRAMS[unit["unit"]] == "0.001":
        stated = _before(_PER_100_ML_BEFORE, text, number.start()) or _before(
            _BLOOD_ALCOHOL_BEFORE, text, number.start()
        )
        return _Reading("alcohol", "mg/100ml", unit.end()) if stated else None
    if value < 1 and text.startswith("%", number.end()) and _before(_BLOOD_ALCOHOL_BEFORE, text, number.start()):
        return _Reading("alcohol", "mg/100ml", number.end() + 1, Decimal(1000))
    return None


def _read_weight(text: str, number: re.Match[str], value: Decimal) -> _Reading | None:
    unit = _WEIGHT.match(text, number.end())
    if not unit or _CONCENTRATION.match(text, number.end()):
        return None
    may_be_gigabytes = unit["unit"] == "G" or (unit["unit"] == "g" and value in _STORAGE_SIZES)
    if may_be_gigabytes and not _before(_WEIGHT_CUE, text, number.start()):
        return None
    grams = Decimal(_GRAMS[unit["unit"]])
    rest = unit["rest"]
    remainder = Decimal(0) if not rest else grams / 2 if rest == "半" else parse_number(rest[0]) * 50
    return _Reading("weight", "g", unit.end(), grams, remainder)


def _read_age(text: str, number: re.Match[str], value: Decimal) -> _Reading | None:
    if value > 130:
        return None
    if unit := _AGE.match(text, number.end()):
        if unit["decades"]:
            return _Reading("age", "years", unit.end(), Decimal(10)) if 4 <= value <= 9 else None
        return _Reading("age", "years", unit.end(), Decimal(1) / 12 if unit["months"] else Decimal(1))
    if _before(_AGE_BEFORE, text, number.start(), 3) and not _MEASURE_WORD.match(text, number.end()):
        return None if _WORD_GOES_ON.match(text, number.end()) else _Reading("age", "years", number.end())
    return None


def _read_money(text: str, number: re.Match[str], value: Decimal) -> _Reading | None:
    start, end = number.span()
    if number[0] in MAGNITUDES and text.endswith((":", "(", "×", "X", "x", "*"), 0, start):
        return None  # a column's unit, or a sum that was struck out
    if unit := _YUAN.match(text, end):
        return _read_money_with_unit(text, number, value, unit)
    if value < 10 and (dimes := _DIMES.match(text, end)):
        return _Reading("money", "CNY", dimes.end(), Decimal("0.1"), parse_number(dimes["fen"] or "0") / 100)
    if value < 10 or _MEASURE_WORD.match(text, end):
        return None
    if currency := _before(_CURRENCY_BEFORE, text, start, 12):
        return _Reading("money", _CURRENCIES[currency[1]], end)
    if _RANGE_JOINT.match(text, end) or text.startswith("、", end):
        return None
    is_round_sum = len(number[0]) > 1 and any(MAGNITUDES.get(character, 0) >= 100 for character in number[0])
    if _before(_MONEY_CUE if is_round_sum else _SUM_CUE, text, start, 12):
        return _Reading("money", "CNY", end + text.startswith(("余", "多"), end))
    return None


def _read_money_with_unit(text: str, number: re.Match[str], value: Decimal, unit: re.Match[str]) -> _Reading | None:
    start, end = number.span()
    if len(number[0]) == 1 and not number[0].isascii() and _PLACE_AFTER_YUAN.match(text, end):
        return None
    before = _before(_CURRENCY_BEFORE, text, start, 12)
    currency = unit["foreign"] or unit["named"] or (before and before[1])
    if unit["kuai"] and not (currency or unit["jiao"] or unit["dimes"]):
        # 块 also counts bricks and watches.
        is_sum = _before(_SUM_CUE, text, start, 12) or (20 <= value < 100 and _before(_MONEY_CUE, text, start, 12))
        is_sum_by_size = value >= 100 and not _before(_COUNTED_IN_PIECES, text, start, 8)
        if not (is_sum or is_sum_by_size) or _WORD_GOES_ON.match(text, unit.end()):
            return None
    cents = parse_number(unit["jiao"] or unit["dimes"] or "0") * 10 + parse_number(unit["fen"] or "0")
    return _Reading("money", _CURRENCIES[currency or "CNY"], unit.end(), remainder=cents / 100)


_READERS: tuple[Callable[[str, re.Match[str], Decimal], _Reading | None], ...] = (
    _read_alcohol,
    _read_weight,
    _read_age,
    _read_money,
)
