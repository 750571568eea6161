"""Where the parts of a judgment begin and end. Everything here works on running text."""

import re
from dataclasses import dataclass

from annotation.formats.judgments.fact import first_telling
from annotation.formats.judgments.layout import REASONING_LABELS, VERDICT_LABELS

_REASONING = re.compile(
    rf"(?:本院|我院|本庭|合议庭)(?:经过?)?(?:审理|审查|复核|再审|评议)?后?认为|【(?:{REASONING_LABELS})】"
)
_VERDICT = re.compile(
    r"(?:判决|裁定|判处|处理|宣判)如下[:：]?|(?:规定|条|款|项)[，,]?(?:作出?)?判决[:：]|[如以]下判决[:：]"
    rf"|【(?:{VERDICT_LABELS})】"
)
_AFTER_VERDICT = re.compile(
    r"[如若]果?(?:被告人)?不服本|本(?:判决|裁定)(?:为终审|即为终审|书?送达后|自宣告之日起发生)"
    r"|(?<=[。）)])(?:代理)?审判[长员]|附[:：录]|附(?:本案|相关|法律|适用|本判决)|(?<=。)【[^】]{4,5}】"
)
_BASIS = re.compile(r"(?:依照|依据|根据|按照|依)《?(?:中华人民共和国)?刑法")


@dataclass(frozen=True, slots=True)
class Sections:
    body: str  # heading, parties, indictment, findings and evidence
    reasoning: str
    verdict: str
    ending: str  # appeal notice, signatures, date and appended statutes

    @property
    def legal_basis(self) -> str:
        """The sentence that cites the law and leads into the verdict."""
        last_sentence = self.reasoning.rstrip("。，,").rfind("。") + 1
        citations = [match.start() for match in _BASIS.finditer(self.reasoning)]
        return self.reasoning[min(last_sentence, citations[-1]) if citations else last_sentence :]


def reasoning_start(text: str) -> int | None:
    """The court may also give its view on a point of procedure, before any fact is told."""
    match = _REASONING.search(text, first_telling(text)) or _REASONING.search(text)
    return match.start() if match else None


def split_sections(text: str) -> Sections:
    reasoning = reasoning_start(text)
    # An appeal quotes the first verdict, so the court's own is the last.
    markers = list(_VERDICT.finditer(text, reasoning or 0)) or list(_VERDICT.finditer(text))
    if not markers:
        return Sections(text[:reasoning], text[reasoning:] if reasoning is not None else "", "", "")
    # Appended statutes speak of verdicts too. They follow the notice of appeal, or else the signatures.
    ending = next((text.rfind(words) for words in ("不服本判决", "审判员", "书记员") if words in text), 0)
    marker = max(markers, key=lambda marker: (marker.start() < ending, "处" not in marker[0], marker.start()))
    if reasoning is None or reasoning > marker.start():
        reasoning = text.rfind("。", 0, marker.start()) + 1
    after = _AFTER_VERDICT.search(text, marker.end())
    end = after.start() if after else len(text)
    basis_end = marker.start() + (1 if marker[0][0] in "条款项" else 0)
    return Sections(text[:reasoning], text[reasoning:basis_end], text[marker.end() : end], text[end:])
