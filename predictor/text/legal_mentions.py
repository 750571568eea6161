"""Finds cited articles and stated sentences in a folded text."""

import re

from predictor.text.folding import Span

_NUMERAL = "[0-9零〇一二两三四五六七八九十百千万×X]"
_ORDINAL = rf"\(?{_NUMERAL}{{1,10}}\)?"
_ORDINALS = rf"{_ORDINAL}(?:、?(?<=[、)]){_ORDINAL}){{0,6}}"
_ARTICLE = rf"{_ORDINALS}(?:-[0-9])?条(?![路街道船河巷车短信烟])(?:之[一二三四五六七八九1-9])?"
_SUBDIVISION = rf"第?{_ORDINALS}[款项]"
_JOINT = "(?:[、,和及与]|以及)?"
_FURTHER_PARTS = rf"(?:{_JOINT}(?:第?{_ARTICLE}|{_SUBDIVISION}|×{{2,40}})){{0,30}}"
_CRIMINAL_LAW = r"(?:[《<](?:中华人民共和国)?刑法[》>]|(?:中华人民共和国|我国)?刑法)"
# The title of a judicial interpretation names the charge that it is about.
_INTERPRETATION = r"《[^《》]{0,30}关于[^《》]{0,60}(?:刑事|犯罪|罪)[^《》]{0,40}》"
_CITATION = re.compile(
    rf"(?:{_CRIMINAL_LAW}的?(?:第?{_ARTICLE}|第?×{{2,40}}|第?{_NUMERAL}{{2,8}}(?=[之的]?规定))"
    rf"|{_INTERPRETATION}|第{_ARTICLE}){_FURTHER_PARTS}"
)

_DURATION = rf"(?:(?<![0-9])(?:{_NUMERAL}{{1,3}}(?:[至到~、-]{_NUMERAL}{{1,3}})?|半)(?:年半?|个半?月|月|日|天))"
_FINE_AMOUNT = (
    r"(?:人民币)?[0-9零一二两三四五六七八九十百千万][0-9零一二两三四五六七八九十百千万.,]{0,14}(?:元|(?=[至到-]))"
)
_PENALTY = (
    r"[有无]期徒刑|拘役|死刑|死缓|缓刑(?!考验|期|执行)|缓期[二两2]年执行|立即执行|免[予于除]刑事处罚|罚金"
    r"|剥夺政治权利(?:终身)?|没收(?:个人)?(?:全部|部分)?财产"
)
_LEAD_IN = "(?:并处以?|单处|并|或者?|宣告|可以?|不?适用|同时|附加|决定执行)"
_EXTENT = rf"{_DURATION}|{_FINE_AMOUNT}|以[上下]|左右|[至到又零~-](?={_NUMERAL})|至(?=[有无死拘])"
_MORE_PENALTIES = (
    rf"(?:{_EXTENT}|管制|×{{2,12}}|[,、(]?{_LEAD_IN}{{0,3}}(?:{_PENALTY})\)?|,?{_LEAD_IN}{{1,3}}×{{2,12}}){{0,30}}"
)
_PROPOSAL = (
    rf"(?<=建议)(?=[^,。;\n]{{0,60}}?(?:判处|量刑|幅度|处以|科以|管制|××至|{_PENALTY}))[^,。;\n]{{1,120}}"
    rf"(?:(?<=[0-9]),[0-9]{{3}}元?)?{_MORE_PENALTIES}"
)
_SENTENCE = re.compile(
    rf"{_PROPOSAL}"
    rf"|(?:(?<=判处)|(?<=判处其)|(?<=建议为)|(?<=建议:))(?:{_DURATION}|管制|×{{2,12}}|单处|{_PENALTY}){_MORE_PENALTIES}"
    rf"|(?:{_DURATION}(?:{_EXTENT}){{0,6}})?(?:[有无]期徒刑|拘役|死刑|免[予于]刑事处罚|管制(?={_DURATION})){_MORE_PENALTIES}"
)
_SENTENCE_HINT = re.compile("建议|判处|徒刑|拘役|死刑|管制|刑事处罚")


def find_citations(text: str) -> list[Span]:
    """Cited articles; a list of them, with the Criminal Law's title, is one span."""
    return [Span(*match.span()) for match in _CITATION.finditer(text)]


def find_sentences(text: str) -> list[Span]:
    """Proposed and pronounced sentences, each with its fine and suspension."""
    if not _SENTENCE_HINT.search(text):
        return []
    return [Span(*match.span()) for match in _SENTENCE.finditer(text)]
