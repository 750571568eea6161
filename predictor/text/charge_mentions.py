"""Finds where a folded text names a charge, as opposed to describing the act."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from predictor.text.folding import HAN, Span, fold

_LONGEST_NAME = 48
_STRUCK_OUT = "[×X*]{2,12}"
_CUE = (
    r"构成了?|涉嫌(?:构成|犯(?!罪))?|触犯了?|罪名[为是:]|案由[为是:]|[认判]?定性?为"
    r"|(?<![侵触主从累共案罪嫌人逃初偶再])犯(?![罪人意案])(?:有(?!价)|[下了])?|(?<![予可所加足难得用])以(?![上下及后前来外]|内(?!幕))|按照?"
)
_NOT_IN_A_NAME = (
    "被告|行为|构成|涉嫌|追究|供述|交代|如实|自愿|指控|应当|对其|[了且已是均也但即]"
    "|(?<!基)因|其(?!他)|系(?!统)|并(?!传播)|(?<![侵罪])犯(?!罪)|(?<!犯)罪"
)
_NAME_CHARACTER = rf"(?:(?!{_NOT_IN_A_NAME})[{HAN}、×X*()\[\]])"
# 罪 also ends 犯罪, 认罪 and 数罪, and starts 罪行 and 罪名.
_CRIME_SUFFIX = (
    r"(?<![犯认数有无此该前后漏新的悔余重轻一两二个之等述项论问赔归原同各免脱顶控])(?<![^资]本|[^裁]定)"
    r"罪(?!行(?![为政])|犯(?!罪)|证(?!据)|责)"
)
_BY_PATTERN = rf"[“\"]?{_NAME_CHARACTER}{{2,{_LONGEST_NAME}}}?{_CRIME_SUFFIX}[”\"]?"

_AFTER_CUE = re.compile(rf"(?:{_CUE})(?P<name>{_BY_PATTERN})?")
_NEXT_IN_LIST = re.compile(rf"(?:、|和|与|以?及)(?!犯(?!罪)){_BY_PATTERN}")
_LIST_JOINT = re.compile("(?:、|和|与|以?及)?")
_SUSPECTED = re.compile(rf"(?!犯罪|违法|的){_NAME_CHARACTER}{{2,{_LONGEST_NAME}}}?(?=[被于的,。;]|一?案|$)")
_STRUCK_OUT_NAME = re.compile(_STRUCK_OUT)
_PROSECUTED = re.compile("追究|定罪|论处|判处|立案|提起")
_PUNISHED_FOR = re.compile(r"(?:,?于[^,。;]{1,14})?被[^,。;]{0,20}?(?:判|拘留|逮捕|取保|教养|处罚)")
_NAME_ENDS = re.compile(rf"{_CRIME_SUFFIX}|(?=一案)")


class _NameIndex:
    """Matches names from their first character; built on reversed names, it matches from their last."""

    def __init__(self, names: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._selective: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._whole[name[:2]].append(name)
            choices = name.split("、")
            if all(len(choice) == 2 for choice in choices):  # 窝藏、包庇
                for choice in choices:
                    self._whole[choice].append(choice)
            if len(choices) > 1:
                for index in range(len(name) - 1):
                    self._selective[name[index : index + 2]].append(name[index:])

    def match_length(self, text: str) -> int:
        whole = [len(name) for name in self._whole.get(text[:2], ()) if text.startswith(name)]
        selected = [_selected_length(text, name) for name in self._selective.get(text[:2], ())]
        # A verb or an object alone, such as 贩卖 or 毒品, is no name.
        return max(whole + [length for length in selected if length >= 4], default=0)


def _selected_length(text: str, name: str) -> int:
    """How far the text spells a choice from a selective name, as 贩卖毒品 does from 走私、贩卖、运输、制造毒品."""
    length = taken = 0
    while (taken_at := name.find(text[length : length + 2], taken)) >= 0 and length + 2 <= len(text):
        while length < len(text) and name[taken_at : taken_at + 1] == text[length]:
            length, taken_at = length + 1, taken_at + 1
        taken = taken_at
    return len(text[:length].rstrip("、"))


@lru_cache(maxsize=8)
def _indexes(charge_names: tuple[str, ...]) -> tuple[_NameIndex, _NameIndex]:
    names = [re.sub(r"[\[\]]", "", fold(name).text).removesuffix("罪") for name in charge_names]
    return _NameIndex(names), _NameIndex(name[::-1] for name in names)


def find_charge_mentions(text: str, charge_names: tuple[str, ...]) -> list[Span]:
    """Named charges in text order; a list of them is one span."""
    forward, backward = _indexes(charge_names)
    merged: list[Span] = []
    for span in sorted([*_after_cues(text, forward), *_before_suffixes(text, backward), *_punished_for(text, forward)]):
        if merged and (span.start <= merged[-1].end or _LIST_JOINT.fullmatch(text, merged[-1].end, span.start)):
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _after_cues(text: str, names: _NameIndex) -> Iterator[Span]:
    position = 0
    while cue := _AFTER_CUE.search(text, position):
        start = cue.start("name") if cue["name"] else cue.end()
        position = cue.end() if cue["name"] else _end_of_bare_name(text, cue[0], start, names)
        if position > start:
            while listed := _NEXT_IN_LIST.match(text, position):
                position = listed.end()
            yield Span(start, position)


def _end_of_bare_name(text: str, cue: str, start: int, names: _NameIndex) -> int:
    """Where a name written without 罪 ends; `start` if there is none."""
    end = position = start
    while True:
        struck_out = _STRUCK_OUT_NAME.match(text, position)
        length = len(struck_out[0]) if struck_out else names.match_length(text[position : position + _LONGEST_NAME])
        if not length:
            break
        end = position + length
        end += 2 if text.startswith("犯罪", end) else text.startswith("罪", end)
        if not text.startswith("、", end) or end - start > 4 * _LONGEST_NAME:
            break
        position = end + 1
    if cue.startswith(("以", "按")):
        return end if _PROSECUTED.match(text, end) else start
    if cue == "涉嫌" and end == start and (suspected := _SUSPECTED.match(text, start)):
        return suspected.end()
    return end


def _before_suffixes(text: str, reversed_names: _NameIndex) -> Iterator[Span]:
    for suffix in _NAME_ENDS.finditer(text):
        before = text[max(suffix.start() - _LONGEST_NAME, 0) : suffix.start()][::-1]
        struck_out = _STRUCK_OUT_NAME.match(before)
        if length := len(struck_out[0]) if struck_out else reversed_names.match_length(before):
            yield Span(suffix.start() - length, suffix.end())


def _punished_for(text: str, names: _NameIndex) -> Iterator[Span]:
    """因盗窃被判处… names a charge; 因盗窃被发现 tells what happened."""
    for because in re.finditer("因", text):
        start = because.end()
        end = _end_of_bare_name(text, because[0], start, names)
        if end > start and _PUNISHED_FOR.match(text, end):
            yield Span(start, end)
