"""The fact: what the court found, or else what the prosecutor alleged, without evidence lists or legal opinion."""

import re
from collections.abc import Iterator
from itertools import islice

from annotation.formats.judgments.layout import ALLEGATION_LABELS, FINDING_LABELS

_SENTENCE = re.compile(r"[^。]+。?[”）)]?")
_FINDING = re.compile(
    r"(?<![另再又还])(?:本院|本案|现)?经过?(?:本院|法庭|合议庭|二审|再审|一审)?(?:依法)?(?:公开)?(?:开庭)?(?:审理|庭审|复核|审查)后?[，,]?"
    r"(?:本院)?(?:查明|认定|确认(?=[:：]))"
    r"|(?:本院|法庭|(?<=。))(?:审理|庭审)查明|本院查明|(?<=。)(?:现已?|经)查明|本院(?:认定|确认)(?:的?事实如下|如下事实)"
    rf"|【(?:{FINDING_LABELS})】"
)
_EARLIER_FINDING = re.compile(
    r"(?:原判决?|原审|一审)(?:人民)?(?:法院|判决)?(?:经?审理)?(?:认定|查明)(?!的?事实|[^。]{0,60}罪[，,]?判处)"
)
_INDICTMENT = re.compile(
    r"(?:检察院|检察分院|公诉机关|检察机关|公诉人|起诉书)[^。，,]{0,50}?(?:指控|诉称)|自诉人[^。，,]{0,30}?(?:诉称|控诉|指控)"
)
_PROCEDURE = re.compile(
    r"提起公诉|提起自诉|提起控诉|开庭审理了?本案|开庭进行了审理|审理终结|本院受理|独任审判|组成合议庭"
)
_SAME_AS_ALLEGED = re.compile(
    r"[^。]{0,30}(?:指控|起诉书|原判|原审|一审)[^。]{0,40}(?:一致|相同|属实|无异|相符|成立|清楚)"
)
_NUMBERING = (
    r"(?:[（(][一二三四五六七八九十\d]{1,3}[）)][、.．]?|[一二三四五六七八九十\d]{1,3}[、.．](?!\d(?!\d{3}年)))"
)
_DATED = r"(?:[12１２]\d{3}|二[〇○O0零]..|同|当)年"
_EVIDENCE_WORDS = re.compile(r"证言|证实|证明|供述|陈述|笔录|书证|物证|鉴定意见|证据|辩解|照片|清单")
_EVIDENCE = re.compile(
    r"(?:认定|证明|证实|对于?|针对|就|为证[实明]|为支持|关于|综合)?(?:上述|以上|前述|上列|该[起节项笔]?|此节?|本[起节案]|所?指控的?|上述指控的?)"
    r"(?:查明的|认定的|全部|各项|指控的|的)?(?:犯罪|案件)?(?:事实|证据|指控)"
    r"|(?:认定)?(?:的?证据(?:如下|有)|有?(?:下列|以下|如下)证据)"
)
_PRESENTED = re.compile(
    r"(?:公诉机关|公诉人|检察院|检察机关|该院)[^。]{0,40}(?:提供|提交|出示|宣读|举证|列举|移送|提举)[^。]{0,300}(?:证据|证言|书证)"
    r"|证据(?:予以|在案|在卷)?(?:证实|佐证|证明)|足以认定"
    r"|证据(?:如下|有[:：])|(?:下列|以下|如下|下述)[^。，,]{0,20}证据|事实的(?:主要|具体)?证据"
)
_OPINION = re.compile(
    r"(?:公诉机关|检察院|检察机关|公诉人|该院|本院|合议庭|原审|原判|法院)(?:据此|经?审[理查]后?)?认为|触犯了?(?:《|我国|中华|刑律|刑法第)"
    r"|(?:应当?|请求?|要求)以[^。，,]{1,40}罪|(?<!被)追究[^。，,]{0,30}刑事责任|(?:已|均|行为|分别|[，,])构成[^。，,]{1,40}罪"
    r"|提请(?:本院|法院|法庭|依法|对|判|惩)|诉请(?:本院|法院|依法|判)|建议[^。]{0,30}(?:判处|量刑|处罚)|量刑建议|依法判处|本院(?:予以|不予|依法予以)|不予采[纳信]"
    r"|评判如下|评析如下|辩称|辩护意见|辩解意见|辩护人(?:[^。，,]{0,8})(?:提出|认为)|(?:事实|罪名|指控|庭审|审理)[^。]{0,40}异议|承认控罪"
    r"|(?:依照|依据|根据)《中华人民共和国刑法》|(?:原审|原判|一审|认定)[^。]{0,60}(?:判决[:：]|罪[，,]?判处)|判决如下|宣判后|上诉(?:称|提出|理由)"
    rf"|^【(?!{FINDING_LABELS}|{ALLEGATION_LABELS})[^】]{{4,5}}】"
)
_RESUMES = re.compile(
    rf"(?:本院)?(?:经审理)?[另再又还](?:经审理)?查|{_NUMBERING}(?:{_DATED}|[^。，,:：]{{0,25}}(?:罪|事实|部分)[^。]{{0,12}}{_DATED})"
)
_PARAGRAPH_START = re.compile(rf"(?<=[。；])(?=[另再又]查|{_NUMBERING})")
_PARTY = re.compile(
    r"(?:被告人|被告单位|上诉人|原审被告人)[^。]{1,60}(?:出生|[，,][男女][，,]|日生)|(?:指定|委托)?辩护人"
)
_MIN_LENGTH = 15
_MAX_FINDINGS = 5


def _narrative_part(sentence: str, *, is_first: bool) -> tuple[str, bool]:
    """The part of a sentence that tells what happened, and whether the telling goes on after it."""
    if _EVIDENCE.match(sentence):
        return "", False
    stop = _OPINION.search(sentence) or _PRESENTED.search(sentence)
    if not stop:
        return sentence, True
    before = sentence[: max(sentence.rfind(mark, 0, stop.start()) for mark in "，,；;") + 1]
    if evidence := re.search(r"[，,；;](?:上述|以上)事实", before):
        before = before[: evidence.start() + 1]
    # A sentence that tells an event before it turns to the law keeps the event.
    tells = re.search(_DATED, before) or (is_first and len(before) > 2 * _MIN_LENGTH)
    return (before[:-1] + "。" if tells and not _EVIDENCE_WORDS.search(before) else ""), False


def _narrative(text: str) -> Iterator[str]:
    """Sentences up to the first evidence list or opinion, and again from each further count or finding."""
    telling = True
    for index, sentence in enumerate(_SENTENCE.findall(text)):
        resumes = _RESUMES.match(sentence)
        if telling or (resumes and ("查" in resumes[0] or not _EVIDENCE_WORDS.search(sentence))):
            part, telling = _narrative_part(sentence, is_first=index == 0)
            yield part


def _told_from(body: str, start: int, end: int | None = None) -> str:
    return "".join(_narrative(body[start:end]))


def _indictment_start(body: str) -> int | None:
    if label := re.search(f"【(?:{ALLEGATION_LABELS})】", body):
        return label.start()
    for match in _INDICTMENT.finditer(body):
        start = body.rfind("。", max(0, match.start() - 60), match.start()) + 1 or match.start()
        rest = body[match.end() : match.end() + 400].partition("。")[0]
        if re.match("的|事实|罪名", rest) and not re.search(_DATED, rest):
            continue  # someone's view of the indictment
        names_the_charge = re.match(r"[:：，,]?(?:原审)?被告[^。]{0,80}?犯[^。，,]{1,60}罪", rest) and "号" in match[0]
        if not names_the_charge and not _PROCEDURE.search(rest) and not re.search(r"罪(?:一案)?$", rest):
            return start
    return None


def _after_parties(body: str) -> int:
    ends = [
        match.end()
        for match in _SENTENCE.finditer(body[:5000])
        if _PARTY.search(match[0]) or _PROCEDURE.search(match[0])
    ]
    return ends[-1] if ends else 0


def first_telling(text: str) -> int:
    """Where the indictment or the finding starts, whichever is first; 0 if there is neither."""
    finding = _FINDING.search(text)
    starts = (finding.start() if finding else None, _indictment_start(text))
    return min((start for start in starts if start is not None), default=0)


def neutral_sentences(body: str) -> str:
    """All that is neither opinion nor a quoted verdict, for a document that tells no fact."""
    return "".join(sentence for sentence in _SENTENCE.findall(body) if not _OPINION.search(sentence))


def find_fact(body: str) -> str:
    """The fact in the part of a judgment that precedes the reasoning, or "" if it tells none."""
    addition = ""
    finding = _FINDING.search(body)
    for match in islice(_FINDING.finditer(body), _MAX_FINDINGS):
        told = _told_from(body, match.start())
        agreement = _SAME_AS_ALLEGED.match(body, match.end())
        if len(told) - len(match[0]) >= _MIN_LENGTH and not (agreement and not re.search(_DATED, agreement[0])):
            return _PARAGRAPH_START.sub("\n", told)
        addition = addition or told.partition("。")[2]
    earlier = _EARLIER_FINDING.search(body)
    indictment = _indictment_start(body)
    if not earlier and indictment is None and re.search(_DATED, addition):
        return _PARAGRAPH_START.sub("\n", addition)  # "The facts are as alleged", and then they are told
    for start in (earlier.start() if earlier else None, indictment, _after_parties(body)):
        end = finding.start() if finding and start is not None and start < finding.start() else None
        if start is not None and len(told := _told_from(body, start, end)) >= _MIN_LENGTH:
            return _PARAGRAPH_START.sub("\n", told + (addition if end else ""))
    return ""
