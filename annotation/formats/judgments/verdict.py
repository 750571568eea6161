"""Each defendant's charges and sentence, from the verdict."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from annotation.formats.charges import split_charges
from annotation.formats.labels import (
    AMOUNT,
    DURATION,
    MAX_MONTHS,
    MONTHS_OF_KIND,
    PENALTY_WORDS,
    duration_months,
    parse_fine,
)
from annotation.formats.numerals import NUMERAL
from annotation.formats.records import Labels, PenaltyKind

_ASIDE = re.compile(r"[（(〔\[【](?!边[）)]|境[）)])[^（()）〔〕\[\]【】]{0,400}[）)〕\]】](?!有限|股份)")
_ROLE = r"(?:被告人|被告单位|被告)[:：]?"
_CONVICTION = re.compile(
    r"犯有?(?!罪)((?:(?!判处)[^，,。；;:：]){1,90}?罪)(?=[，,。；;:：]|判|被|免|单处|处|并|与|有期|拘役|$)"
)
_CHARGE_WITHOUT_ENDING = re.compile(r"犯有?(?!罪)([^，,。；;:：罪]{2,40}?)[，,]?(?=判处)")
_EARLIER = re.compile(
    r"撤销|合并其|因犯[^。；;]{0,60}(?:年|法院|本院)[^。；;，,]{0,30}判处|前罪|原判|原犯|前犯|曾犯|前判|原因|曾因|所犯|连同|加上|合并原|[与和同加](?:其|原|前|之前|先前|本院|[^，,。；;]{0,30}法院)|尚未执行|余刑"
    r"|[与和]犯|[与和][^，,]{0,40}判决|[其又]因犯|(?<=[，,])因犯|犯[^，,]{1,40}罪[^，,]{0,20}(?:判处的|所判)"
)
_COMBINED = re.compile(
    r"(?:决定|合并|并罚[，,]?|应|总和刑期[^。]{0,30}?)(?:合并|对其|对被告人[^，,。]{1,8})?执行(?:刑期)?为?[:：]?|(?:决定|合并|并罚[，,]?)判处"
)
_PENALTY = re.compile(
    rf"(?P<kind>有期徒刑?|拘役|管制)(?:刑|各|为|[:：])?{DURATION}"
    r"|(?P<other>无期徒刑|死刑(?P<reprieve>[^。；;]{0,20}?缓(?:期?刑?[二两2]年|期执行))?|免[予于除]?(?:刑事)?处[罚分])"
)
_SUSPENSION = re.compile(rf"缓[刑期](?:考验期限?|执行)?为?{DURATION}")
_FINE = re.compile(rf"罚金计?为?各?[:：]?(?:人民币?)?[¥￥]?({AMOUNT})(?:人民币)?[元圆]?")
_SUSPENSION_ASIDE = re.compile(r"[（(]((?:宣告)?缓[刑期][^（()）]{2,8})[）)]")
_UNSTOPPED_ITEM = re.compile(r"(?<=[年月元罚）)])(?=[一二三四五六七八九十]{1,3}、)")
_DEFENDANT_FIRST = re.compile(r"对(被告人[^，,。；;]{1,20}?)以([^，,。；;]{2,60}罪)(?=[，,]?判处)")
_SENTENCE_FIRST = re.compile(
    r"以([^，,。；;]{2,60}罪)[，,]?判处被告人([^，,。；;]{1,20}?)(?=有期|拘役|管制|无期|死刑|罚金)"
)
_NOT_PROVEN = re.compile(
    r"(?:指控[^，,。；;]{0,30})?犯[^，,。；;]{2,60}罪[^。；;判处]{0,30}?(?:不能?成立|不予认定|不予支持)"
)
_ACQUITTAL = re.compile(r"(?:宣告)?无罪")


@dataclass(slots=True)
class Sentence:
    """What the verdict says of one defendant."""

    labels: Labels = field(default_factory=Labels)
    doubt: str = ""


def _in_usual_form(verdict: str) -> str:
    verdict = verdict.translate(str.maketrans("０１２３４５６７８９．", "0123456789."))
    verdict = _SUSPENSION_ASIDE.sub(r"，\1", _UNSTOPPED_ITEM.sub("。", verdict))
    for _ in range(3):  # asides nest
        verdict = _ASIDE.sub("", verdict)
    verdict = _DEFENDANT_FIRST.sub(r"\1犯\2", verdict)
    return _SENTENCE_FIRST.sub(r"被告人\2犯\1，判处", _NOT_PROVEN.sub("", verdict))


def _passages(verdict: str, parties: list[str]) -> tuple[dict[str, str], set[str]]:
    """The words about each defendant, by name, in the verdict's order; and who shares a passage with others."""
    known = "|".join(map(re.escape, sorted(set(parties), key=len, reverse=True))) or "(?!)"
    verdict = re.sub(rf"({known})[和与及，,](?=(?:{_ROLE})?(?:{known}))", r"\1、", verdict)
    subject = re.compile(
        rf"(?:{_ROLE}(?P<named>(?P<known>{known})(?=[原曾前又]犯)|(?:(?!被告)[^，,。；;:：]|(?<=、)被告){{1,80}}?)"
        rf"|(?<![^。；;、:：])(?P<bare>{known}|(?<=[一二三四五六七八九十\d]、)[^\W与其原前曾因又并撤加]{{2,4}}(?=犯)))"
        r"[，,]?(?:均|各|分别)?(?=因?犯(?!罪)|(?(known)[原曾前又]犯|(?!))|(?:宣告)?无罪|不负刑事责任)"
    )
    subjects = []
    for match in subject.finditer(verdict):
        clause = re.split("[。；;]", verdict[max(0, match.start() - 150) : match.start()])[-1]
        quotes_earlier_verdict = re.search(
            r"(?:撤销|与|连同)[^，,]*(?:判决|法院|本院|号)(?:[^，,]*|.*即[:：“]*)$|撤销[^，,]*$", clause
        )
        is_sentenced = re.match("(?:宣告)?无罪|不负|[^。]{0,200}(?:判|免|处)", verdict[match.end() : match.end() + 210])
        if is_sentenced and not quotes_earlier_verdict:
            subjects.append(match)
    passages: dict[str, str] = {}
    sharing: set[str] = set()
    for match, end in zip(subjects, [*(match.start() for match in subjects[1:]), len(verdict)], strict=False):
        names = re.sub(_ROLE, "", match["named"] or match["bare"]).split("、")
        sharing.update(names if len(names) > 1 else ())
        for name in names:
            passages[name] = passages.get(name, "") + "。" + verdict[match.end() : end]
    return passages, sharing


def _own_counts(passage: str) -> str:
    """The passage without the clauses on earlier convictions."""
    kept = []
    for part in re.split("[。；;]", passage):
        earlier = _EARLIER.search(part)
        kept.append(part[: earlier.start()] if earlier else part)
    return "；".join(kept)


def _charges(counts: str) -> tuple[str, ...]:
    written = _CONVICTION.findall(counts) + _CHARGE_WITHOUT_ENDING.findall(counts)
    return tuple(
        dict.fromkeys(
            name for text in written for name in split_charges(text.replace("、犯", "、") if "罪、犯" in text else text)
        )
    )


def _fine(text: str) -> int | None:
    match = _FINE.search(text)
    try:
        return parse_fine(unicodedata.normalize("NFKC", match[1]) + "元") if match else None
    except ValueError:
        return None


def _penalty(text: str) -> Labels | None:
    """The first penalty in the text, with its suspension and fine."""
    fine = _fine(text)
    match = _PENALTY.search(text)
    if not match:
        return None if fine is None else Labels(months=0, penalty_kind=PenaltyKind.FINE, fine=fine)
    if match["kind"] and re.match(NUMERAL, text[match.end() :]):
        return None  # a slip of the pen, as in 一年六个
    if match["kind"]:
        suspension = _SUSPENSION.search(text, match.end())
        return Labels(
            months=duration_months(match),
            penalty_kind=PENALTY_WORDS.get(match["kind"], PenaltyKind.IMPRISONMENT),
            suspension_months=duration_months(suspension) if suspension else None,
            fine=fine,
        )
    kind = (
        PenaltyKind.SUSPENDED_DEATH if match["reprieve"] else PENALTY_WORDS.get(match["other"], PenaltyKind.EXEMPTION)
    )
    return Labels(months=MONTHS_OF_KIND[kind], penalty_kind=kind, fine=fine)


def _sentence(passage: str, *, is_shared: bool) -> Sentence:
    if passage.startswith("。不负"):
        return Sentence(doubt="the defendant was found not criminally responsible")
    combined = [
        match
        for match in _COMBINED.finditer(passage)
        if re.match("有期|拘役|管制|无期|死刑|罚金", passage[match.end() :])
    ]
    counts = _own_counts(passage[: combined[-1].start()] if combined else passage)
    try:
        charges = _charges(counts)
    except ValueError as error:
        return Sentence(doubt=f"the verdict names an {error}")
    if not charges:
        acquitted = _ACQUITTAL.match(passage, 1)
        return Sentence(Labels(not_guilty=True)) if acquitted else Sentence(doubt="the verdict names no charge")
    if is_shared and re.search("分别|判处被告", passage.split("。")[1]):
        return Sentence(Labels(charges), "the verdict gives several defendants' penalties in one list")
    if combined:
        penalty = _penalty(passage[combined[-1].end() :].partition("。")[0])
    elif len(_PENALTY.findall(counts)) > 1 or re.search("并罚|分别判|(?:决定|合并)执行", passage):
        return Sentence(Labels(charges), "the verdict gives several penalties and no combined one")
    else:
        penalty = _penalty(counts)
        if penalty and penalty.penalty_kind is PenaltyKind.FINE and re.search("徒刑|拘役|管制", counts):
            penalty = None
    if not penalty or max(penalty.months or 0, penalty.suspension_months or 0) > MAX_MONTHS:
        return Sentence(Labels(charges), "the penalty could not be read from the verdict")
    return Sentence(replace(penalty, charges=charges))


def read_verdict(verdict: str, parties: list[str]) -> dict[str, Sentence]:
    """Each defendant's sentence by name, in the verdict's order."""
    passages, sharing = _passages(_in_usual_form(verdict), parties)
    namesakes = Sentence(doubt="two defendants have this name")
    return {
        name: namesakes if parties.count(name) > 1 else _sentence(passage, is_shared=name in sharing)
        for name, passage in passages.items()
    }
