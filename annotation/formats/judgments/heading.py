"""What a judgment says of itself: its kind, number, court, date and parties."""

import re
from contextlib import suppress

from annotation.formats.numerals import DATE, parse_date

LATER_INSTANCE_NOTE = "the document is an appeal, retrial or review, whose outcome depends on another court's verdict"

_HEADING_LENGTH = 300
_TITLE = re.compile(r"(刑事附带民事|刑事|民事|行政赔偿|行政|执行)(判决|裁定|调解)书")
_CASE_NUMBER = re.compile(r"[（(〔\[【]\d{4}[）)〕\]】][^。，,；：（(]{0,20}?(?:[（(].{1,3}[）)].{0,6}?)?[\d*×Xx]号")
_COURT = re.compile(r"[^。，,；：、\d）)书]{2,30}?法院")
_FIRST_PARTY = re.compile(r"公诉机关|抗诉机关|自诉人|原告|被告|上诉人|申请|罪犯")
_APPEAL = re.compile(r"原公诉机关|原审被告人|抗诉机关|上诉人[（(]")
_APPEAL_VERDICT = re.compile(r"驳回[上抗]诉|维持原判|上诉人|原审被告人|改判")
_LATER_INSTANCE = re.compile(r"刑[一二三四五]?(?:终|再|抗|复|核|更|执|申|监)")
_PARTY = re.compile(
    r"(?:^|(?<=[。号书院]))(?:原审)?(?:被告人|被告单位|上诉人)(?:[（(][^（()）]{1,30}[）)]|暨附带民事诉讼被告人?)?[:：]?"
    r"([^，,。；;（(、:：]{1,40})(?=[，,。（(])(?=[^。]{0,80}(?:[，,][男女][，,。]|出生|日生|生于|住所地|法定代表人))"
)
_SIGNED = re.compile(r"审判[长员]|陪审员")


def _heading(text: str) -> str:
    party = _FIRST_PARTY.search(text, 0, _HEADING_LENGTH)
    return text[: party.start() if party else _HEADING_LENGTH]


def has_title(text: str) -> bool:
    """Whether the text opens as a court's document does, and does not just mention one."""
    title = _TITLE.search(_heading(text))
    return bool(
        title
        and not re.search(r"[，,。]|号$", text[: title.start()])
        and not text.startswith(("，", "。", "、"), title.end())
    )


def other_branch(text: str) -> str | None:
    """The branch of law of a document that is not criminal."""
    title = _TITLE.search(_heading(text)) if has_title(text) else None
    if title:
        return None if title[1].startswith("刑事") else "administrative" if title[1].startswith("行政") else "civil"
    opening = text[: 5 * _HEADING_LENGTH]
    return "civil" if "原告" in opening and not re.search("公诉|自诉|被告人|检察", opening) else None


def why_not_first_verdict(text: str, verdict: str) -> str:
    """Why the document's own verdict cannot be taken as a trial's, or "" if it can."""
    title = _TITLE.search(_heading(text))
    if (
        _LATER_INSTANCE.search(case_number(text))
        or _APPEAL.search(text, 0, _HEADING_LENGTH)
        or _APPEAL_VERDICT.search(verdict)
    ):
        return LATER_INSTANCE_NOTE
    if title[2] != "判决" if title else "裁定如下" in text and "判决如下" not in text:
        return "the document is a ruling, not a judgment"
    return ""


def case_number(text: str) -> str:
    match = _CASE_NUMBER.search(_heading(text))
    return match[0] if match else ""


def court(text: str) -> str:
    match = _COURT.search(_heading(text))
    return match[0] if match else ""


def decided_on(ending: str) -> str:
    """The date under the judges' names."""
    signed = _SIGNED.search(ending)
    if signed and (date := re.search(DATE, ending[signed.end() : signed.end() + 150])):
        with suppress(ValueError):
            return parse_date(date[0])
    return ""


def parties(body: str) -> list[str]:
    """The defendants that the opening paragraphs introduce."""
    return _PARTY.findall(body)
