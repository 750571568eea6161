"""Label values as people write them. Every parser raises ValueError with the cause."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from annotation.formats.articles import split_articles
from annotation.formats.charges import split_charges
from annotation.formats.numerals import NUMERAL, parse_number
from annotation.formats.records import PenaltyKind
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS

MAX_MONTHS = 300  # 25 years, the longest combined sentence
MAX_FINE = 2**63 - 1
_MAX_LABEL_LENGTH = 5000
_BLANKS = frozenset(["", "-", "--", "—", "——", "/", "无", "未知", "不详", "n/a", "#n/a", "na", "nan", "null", "none"])
_YES = frozenset(["true", "yes", "y", "t", "1", "1.0", "是", "√", "无罪", "not_guilty"])
_NO = frozenset(["false", "no", "n", "f", "0", "0.0", "否", "×", "有罪"])
YES_OR_NO = frozenset(word for word in _YES | _NO if not word[0].isdigit())

_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?[eE]\+?\d\d?")
_COUNT = rf"{NUMERAL}{{1,5}}(?:\.\d{{1,3}})?"
DURATION = (
    rf"(?=半年|{_COUNT}(?:年|个?半?月|[日天]))"
    rf"(?:(?P<years>{_COUNT}|半)年(?P<half_year>半)?)?[又零另]?"
    rf"(?:(?P<months>{_COUNT})个?(?P<half_month>半)?月)?[又零]?"
    rf"(?:(?P<days>{_COUNT})[日天])?"
)
_DURATION = re.compile(DURATION)
_ENGLISH_UNITS = re.compile(r"(years?|yrs?)(?:,|and)?|months?|mos?")
AMOUNT = rf"{NUMERAL}(?:{NUMERAL}|[.,]\d){{0,24}}"
_FINE = re.compile(rf"(?:[并单]?处?罚金)?(?:人民币|rmb|cny|¥)?({AMOUNT})(?:元整?|圆整?|yuan|rmb|cny)?(?:人民币)?")

PENALTY_WORDS = {
    "免予刑事处罚": PenaltyKind.EXEMPTION,
    "免于刑事处罚": PenaltyKind.EXEMPTION,
    "免除处罚": PenaltyKind.EXEMPTION,
    "免刑": PenaltyKind.EXEMPTION,
    "单处罚金": PenaltyKind.FINE,
    "罚金": PenaltyKind.FINE,
    "管制": PenaltyKind.CONTROL,
    "拘役": PenaltyKind.DETENTION,
    "有期徒刑": PenaltyKind.IMPRISONMENT,
    "有期": PenaltyKind.IMPRISONMENT,
    "无期徒刑": PenaltyKind.LIFE,
    "无期": PenaltyKind.LIFE,
    "lifeimprisonment": PenaltyKind.LIFE,
    "死缓": PenaltyKind.SUSPENDED_DEATH,
    "死刑缓期执行": PenaltyKind.SUSPENDED_DEATH,
    "死刑": PenaltyKind.DEATH,
    "deathpenalty": PenaltyKind.DEATH,
} | {kind.value: kind for kind in PenaltyKind}
MONTHS_OF_KIND = {
    PenaltyKind.EXEMPTION: 0,
    PenaltyKind.FINE: 0,
    PenaltyKind.LIFE: LIFE_MONTHS,
    PenaltyKind.SUSPENDED_DEATH: DEATH_MONTHS,
    PenaltyKind.DEATH: DEATH_MONTHS,
}


def is_blank(value: object) -> bool:
    if value is None:
        return True
    if isinstance(value, str):
        return value.strip().lower() in _BLANKS
    return value == [] or (isinstance(value, float) and math.isnan(value))


def label_text(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise ValueError(f"{what} must be text or a number, not “{str(value)[:40]}”")
    text = str(value)
    if len(text) > _MAX_LABEL_LENGTH:
        raise ValueError(f"{what} is longer than {_MAX_LABEL_LENGTH:,} characters")
    return text


def squeezed(value: object, what: str) -> str:
    """A value with no spaces, capitals or full-width forms, and with 1.8e+01 written out."""
    return _written_out("".join(unicodedata.normalize("NFKC", label_text(value, what)).lower().split()))


def _written_out(text: str) -> str:
    return f"{Decimal(text).normalize():f}" if _EXPONENT.fullmatch(text) else text


def _parse_list(value: object, what: str, split: Callable[[str], list[str]]) -> tuple[str, ...]:
    names: list[str] = []
    for item in value if isinstance(value, (list, tuple)) else [value]:
        if not is_blank(item):
            names += split(_written_out(label_text(item, what)))
    return tuple(dict.fromkeys(names))


def parse_charges(value: object) -> tuple[str, ...]:
    """Catalog names, from a list or from text such as 盗窃罪、贩卖毒品罪."""
    return _parse_list(value, "a charge", split_charges)


def parse_articles(value: object) -> tuple[str, ...]:
    """Article names, from a list, a number, or text such as 第二百六十四条；133条之一."""
    return _parse_list(value, "an article", split_articles)


def duration_months(match: re.Match[str]) -> int:
    """The months in a match of DURATION. Odd days are dropped, but a term of days alone counts as one month."""
    years = Decimal("0.5") if match["years"] == "半" else parse_number(match["years"] or "0")
    months = years * 12 + (6 if match["half_year"] else 0) + parse_number(match["months"] or "0")
    if match["days"]:
        return max(1, int(months + parse_number(match["days"]) // 30))
    return int(months)


def parse_months(value: object, what: str, *, unit: int = 1) -> int:
    """A length of time. A bare number counts in `unit` months."""
    text = _ENGLISH_UNITS.sub(lambda word: "年" if word[1] else "个月", squeezed(value, what))
    if match := _DURATION.fullmatch(text):
        months = duration_months(match)
    elif re.fullmatch(_COUNT, text):
        exact = parse_number(text) * unit
        months = int(exact) or math.ceil(exact)
    else:
        raise ValueError(f"{what} “{str(value)[:40]}” is not a number of months or a length such as 一年六个月")
    if months > MAX_MONTHS:
        raise ValueError(f"{what} “{value}” is longer than {MAX_MONTHS} months")
    return months


def parse_term(value: object, *, unit: int = 1) -> int | None:
    """Months, -1 for life and -2 for death, from 18, 一年六个月, 拘役三个月, 无期徒刑 or CAIL2018's object."""
    if isinstance(value, dict):
        if not value.keys() & {"death_penalty", "life_imprisonment", "imprisonment"} and value:
            raise ValueError("the term has none of imprisonment, life_imprisonment and death_penalty")
        if parse_flag(value.get("death_penalty"), "death_penalty"):
            return DEATH_MONTHS
        if parse_flag(value.get("life_imprisonment"), "life_imprisonment"):
            return LIFE_MONTHS
        value = value.get("imprisonment")
    if type(value) is int and DEATH_MONTHS <= value <= MAX_MONTHS and unit == 1:
        return value
    if is_blank(value):
        return None
    text = squeezed(value, "the term").removesuffix(".0").replace("−", "-")
    if text in (str(LIFE_MONTHS), str(DEATH_MONTHS)):
        return int(text)
    if (kind := PENALTY_WORDS.get(text)) in MONTHS_OF_KIND:
        return MONTHS_OF_KIND[kind]
    return parse_months(re.sub("^(?:有期徒刑|拘役|管制)", "", text), "the term", unit=unit)


def parse_penalty_kind(value: object) -> PenaltyKind | None:
    if is_blank(value):
        return None
    if kind := PENALTY_WORDS.get(squeezed(value, "the kind of penalty")):
        return kind
    raise ValueError(f"unknown kind of penalty “{str(value)[:40]}”")


def parse_fine(value: object, *, unit: int = 1) -> int | None:
    """Whole yuan, from 5000, 5,000.00元 or 人民币五千元. A bare number counts in `unit` yuan."""
    if type(value) is int and 0 <= value * unit <= MAX_FINE:
        return value * unit
    if is_blank(value):
        return None
    text = squeezed(value, "the fine")
    match = _FINE.fullmatch(text)
    # 5.000 and 50,5 are some locales' 5000 and 50.5.
    if not match or (unit == 1 and re.search(r"\.\d{3}(?![\d万亿])", text)) or re.search(r",(?!\d{3}(?!\d))", text):
        raise ValueError(f"the fine “{str(value)[:40]}” is not clearly an amount in yuan; write it as 5000")
    fine = int(parse_number(match[1].replace(",", "")) * (1 if re.search("[元万]", text) else unit))
    if fine > MAX_FINE:
        raise ValueError(f"the fine “{value}” is too large")
    return fine


def parse_flag(value: object, what: str) -> bool:
    if isinstance(value, bool):
        return value
    if is_blank(value) or (text := squeezed(value, what)) in _NO:
        return False
    if text in _YES:
        return True
    raise ValueError(f"{what} must be yes or no, not “{text[:40]}”")
