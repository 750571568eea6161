"""Numbers as people write them: 12,345.60, 1.5万, 二十万五千, 壹万贰仟, 一万二, 三四千, 30余万."""

import re
from decimal import Decimal

DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇", "一壹", "二两贰貳兩", "三叁參仨", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
    )
    for character in characters
}
MAGNITUDES = {
    character: value
    for value, characters in {10: "十拾", 100: "百佰", 1000: "千仟kK", 10**4: "万萬wW", 10**8: "亿億"}.items()
    for character in characters
}

DIGIT = f"[{''.join(DIGITS)}]"
_ARABIC = r"(?:[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,4}|[0-9]{1,15})(?![0-9])(?:\.[0-9]{1,8})?"
_COEFFICIENT = rf"(?:{_ARABIC}|{DIGIT}{{1,8}}(?:[点點]{DIGIT}{{1,6}})?)"
_MAGNITUDE = r"(?:[十拾百佰万萬亿億]|[千仟](?!克)|[kKwW](?=[元块多]))"
# The stock names 张三, 李四, 王五 and 赵六 end in what looks like a digit.
_NOT_A_NAME = r"(?!(?<=张)三(?![十百千万])|(?<=李)四(?![十百千万])|(?<=王)五(?![十百千万])|(?<=赵)六(?![十百千万]))"
NUMBER = (
    rf"(?=[0-9十拾百千万{DIGIT[1:-1]}])(?<![0-9]){_NOT_A_NAME}"
    rf"(?:{_COEFFICIENT}|[十拾]{DIGIT}{{0,2}}|[百千万])"
    rf"(?:[余多几来]?{_MAGNITUDE}(?:零?{_COEFFICIENT})?){{0,12}}"
)
_PART = re.compile(rf"(?P<coefficient>{_COEFFICIENT})|[{''.join(MAGNITUDES)}]")


def parse_number(written: str) -> Decimal:
    """The value of a match of `NUMBER`; the lower bound where it is approximate."""
    total = section = Decimal(0)
    pending: Decimal | None = None
    last_magnitude = 1
    last_part = ""
    for part in _PART.finditer(written):
        last_part = part[0]
        if part["coefficient"]:
            pending = _parse_coefficient(last_part)
            continue
        last_magnitude = MAGNITUDES[last_part]
        if last_magnitude < 10**4:
            section += (pending or 1) * last_magnitude
        elif section or pending is not None:
            total += (section + (pending or 0)) * last_magnitude
            section = Decimal(0)
        else:
            total = (total or Decimal(1)) * last_magnitude
        pending = None
    if pending and len(last_part) == 1 and last_magnitude >= 100 and written[-2] != "零":
        pending *= last_magnitude // 10  # 一万二 leaves its 千 unsaid
    return total + section + (pending or 0)


def _parse_coefficient(written: str) -> Decimal:
    if written[0].isascii():
        return Decimal(written.replace(",", "").replace(" ", ""))
    whole, _, fraction = written.replace("點", "点").partition("点")
    digits = [DIGITS[character] for character in whole]
    if len(digits) == 2 and all(digits):
        # 三四 is "three or four"; in any other pair the first digit ends the word before.
        digits = digits[:1] if digits[1] - digits[0] in (1, 2) else digits[1:]
    return Decimal("".join(map(str, digits)) + "." + "".join(str(DIGITS[character]) for character in fraction))
