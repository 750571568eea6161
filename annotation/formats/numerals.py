"""Numbers and dates as courts and spreadsheets write them."""

import datetime
import re
import unicodedata
from decimal import Decimal

from predictor.text import numerals

_ZEROS = "○◯ΟОOoＯ"  # what typists put for 〇
_TO_PLAIN = str.maketrans(dict.fromkeys(_ZEROS, "〇"))
_TO_ARABIC = str.maketrans({character: str(value) for character, value in numerals.DIGITS.items()})
_MAGNITUDES = [character for character in numerals.MAGNITUDES if not character.isascii()]

NUMERAL = f"[\\d{''.join([*numerals.DIGITS, *_ZEROS, *_MAGNITUDES])}]"
DATE = rf"({NUMERAL}{{4}})年({NUMERAL}{{1,2}}|元)月({NUMERAL}{{1,3}})日"
_DATE_FORMS = re.compile(rf"{DATE}?|(\d{{4}})[-/.](\d\d?)[-/.](\d\d?)|(\d{{4}})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED_MONTH = re.compile(
    rf"(?P<before>\d\d?)?-?(?P<month>{'|'.join(_MONTHS)})[a-z.]*(?P<after>\d\d?)?[-,]?(?P<year>\d{{4}})"
)
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_CLOCK = re.compile(r"[T ]\d\d?:\d\d.*")


def parse_number(text: str) -> Decimal:
    """Read 264, 二百六十四, 二六四, 1.5万, 一万五 or 贰仟."""
    if len(text) <= 30:
        plain = unicodedata.normalize("NFKC", text.translate(_TO_PLAIN))
        if re.fullmatch(r"\d+(?:\.\d+)?", digits := plain.translate(_TO_ARABIC)):
            return Decimal(digits)
        if re.fullmatch(numerals.NUMBER, plain):
            return numerals.parse_number(plain)
    raise ValueError(f"“{text[:30]}” is not a number")


def parse_date(value: object) -> str:
    """The ISO form of a date. One that could be either day-first or month-first is refused."""
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    text = "".join(_CLOCK.sub("", unicodedata.normalize("NFKC", str(value)).strip()).split()).removesuffix(".0")
    if match := _DATE_FORMS.fullmatch(text):
        year, month, day = (int(parse_number(part.replace("元", "1"))) for part in match.groups() if part)
    elif re.fullmatch(r"[2-6]\d{4}", text):  # Excel's day number, where a date lost its format
        return (_EXCEL_EPOCH + datetime.timedelta(int(text))).isoformat()
    elif (match := _NAMED_MONTH.fullmatch(text.lower())) and (match["before"] or match["after"]):
        year, month, day = int(match["year"]), _MONTHS.index(match["month"]) + 1, int(match["before"] or match["after"])
    elif match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        month, day = sorted((first, second))
        if day <= 12 and day != month:
            raise ValueError(f"the date “{text}” could be day-first or month-first; write it year first")
    else:
        raise ValueError(f"“{text[:40]}” is not a date; write it as 2020-03-15")
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        raise ValueError(f"“{text}” is not a day of the calendar") from None
