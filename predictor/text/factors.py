"""Finds the circumstances that raise or lower a sentence, and whether the text denies them."""

import re
from typing import NamedTuple

from predictor.text.folding import fold

_GAP = "[^,。;\n]"
_UNDER_AGE = (
    "(?:[未不]满(?:1[4-8]|十[四五六七八])周?岁|未成年人?(?!的?[子女儿少男])"
    "|(?<![0-9二三四五六七八九])(?:1[4-7]|十[四五六七])周?岁)"
)
_PATTERNS = {
    "surrender": rf"(?<!来)自首(?![都先次饰])|(?:自动|主动)(?:[到向至]{_GAP}{{1,16}}?)?投案|投案",
    "confession": "坦白|如实(?:供述|交[代待]|供认)|供认不讳",
    "guilty_plea": "认罪(?:认罚)?(?![名犯])",
    "recidivism": "累犯|毒品再犯|(?<=[系属是])再犯",
    "prior_conviction": (
        rf"前科(?!查[询证]|材料|情况|证明|核|劣迹(?:查询|材料|情况|证明))|刑满释放|(?:曾因|因犯)[^。;\n]{{1,50}}?被{_GAP}{{0,24}}?判[处刑过]"
        r"|(?<=[受过到])刑事处[罚分]"
    ),
    "attempt": "未遂|未能?得逞",
    "accessory": "从犯(?!罪)|起(?:到了?)?(?:次要|辅助)(?:、辅助)?作用",
    "meritorious_service": "(?<![建设成独])立功(?!能)",
    "restitution": (
        "退[赃赔缴]|退(?:还|出|回|清)(?=了?(?:全部|部分)?(?:[赃违非]|被害))|赔偿(?![协款金请责义])"
        "|(?<=达成)(?:了|民事)?赔偿协议"
    ),
    "forgiveness": "谅解",
    "minor_offender": (
        rf"(?:犯罪|作案)时{_GAP}{{0,12}}?{_UNDER_AGE}|未成年人?犯罪(?!记录|嫌疑)"
        rf"|被告人(?:(?!被害|明知|[与和对将向容介引教]){_GAP}){{0,8}}?(?:[系属是为]|[时尚均(]|年仅){_UNDER_AGE}"
    ),
    "slight_injury": "轻微伤",
    "minor_injury": "轻伤(?![一二12]级|害)",
    "minor_injury_2": r"轻伤\(?[二2Ⅱ]级|[二2]级轻伤",
    "minor_injury_1": r"轻伤\(?[一1Ⅰ]级|[一1]级轻伤",
    "serious_injury": "(?<!严)重伤(?![一二12]级|害)",
    "serious_injury_2": r"重伤\(?[二2Ⅱ]级|[二2]级重伤",
    "serious_injury_1": r"重伤\(?[一1Ⅰ]级|[一1]级重伤",
    "death": "死亡(?!证明|赔偿|医学|注销)|身亡|致死(?!亡)|杀死|溺亡",
}
FACTOR_KINDS = tuple(_PATTERNS)

# A graded injury is tried before the bare word that it starts with.
_ORDER = sorted(FACTOR_KINDS, key=lambda kind: not kind[-1].isdigit())
_FACTOR = re.compile("|".join(f"(?P<{kind}>{_PATTERNS[kind]})" for kind in _ORDER))
_DENIED_BEFORE = re.compile(
    r"(?:[不未](?!能?得逞|[满遂成久慎治仅但料同少足法明])|没有?|无(?![锡效异证故法视业偿力])|无[法力]|拒绝|并非|否认)"
    rf"(?:(?![但后而并却即就便遂致]|异议|逃|反抗|抗拒|拒捕){_GAP}){{0,9}}$"
)
_DEMANDED = re.compile(f"(?:要求|请求|判令|索要|责令){_GAP}*$")
_DENIED_AFTER = re.compile(
    rf"(?:{_GAP}{{0,8}}?(?:不能?成立|不予(?:认定|采[纳信])|未果)"
    rf"|{_GAP}{{0,8}}?(?:意见|辩解|理由)[^。;\n]{{0,40}}?(?:不能?成立|不予?(?:采[纳信]|支持)))"
)


class Factor(NamedTuple):
    kind: str
    start: int
    end: int
    negated: bool


def find_factors(text: str) -> list[Factor]:
    """Every mention, in text order."""
    folded = fold(text)
    factors = []
    for mention in _FACTOR.finditer(folded.text):
        start, end = mention.span()
        kind = str(mention.lastgroup)
        if kind == "restitution" and _DEMANDED.search(folded.text, max(start - 24, 0), start):
            continue
        # 未 is part of how an attempt or a minor is stated, so only a denial right before counts there.
        reach = 6 if kind in ("attempt", "minor_offender") else 12
        denied = _DENIED_BEFORE.search(folded.text, max(start - reach, 0), start) or _DENIED_AFTER.match(
            folded.text, end
        )
        factors.append(Factor(kind, *folded.original(start, end), bool(denied)))
    return factors
