"""From a whole judgment to one case for each defendant."""

import re
from dataclasses import replace

from annotation.formats.articles import cited_articles, restore_suffixes
from annotation.formats.judgments import heading
from annotation.formats.judgments.fact import find_fact, neutral_sentences
from annotation.formats.judgments.layout import VERDICT_LABELS, running_text
from annotation.formats.judgments.sections import Sections, reasoning_start, split_sections
from annotation.formats.judgments.verdict import Sentence, read_verdict
from annotation.formats.records import CaseRecord
from annotation.law.seed import load_seed

_MAX_DEFENDANTS = 300
_HEADING_HINT = re.compile(r"事\s{0,9}[判裁调]\s{0,9}[决定解]\s{0,9}书|检察院。")
_VERDICT_HINT = re.compile(r"[判裁][-—\d\s]{0,20}+[决定处][-—\d\s]{0,20}+[如:：]")
_SENTENCED = re.compile(r"犯[^。]{1,60}罪[^。]{0,10}(?:判处|免|单处)|无罪")
_OUTCOME = re.compile(
    r"本院认为.{0,300}(?:构成|触犯)[^。]{1,80}罪"
    rf"|(?:[条款项定][，,]?判决如下|【(?:{VERDICT_LABELS})】).{{0,200}}(?:{_SENTENCED.pattern})"
)
_TRADITIONAL = re.compile("本院認為|判決如下")


def is_judgment(text: str) -> bool:
    """Whether the text is a court's whole document and not just a fact."""
    if not _HEADING_HINT.search(text, 0, 600) and not _VERDICT_HINT.search(text):
        return False
    running = running_text(text)
    sections = split_sections(running)
    reasons = reasoning_start(running) is not None
    if heading.has_title(running) or heading.parties(sections.body):
        return reasons or bool(sections.verdict) or bool(heading.has_title(running) and heading.case_number(running))
    is_decision = _SENTENCED.search(sections.verdict) or heading.other_branch(running) or "裁定如下" in running
    return reasons and bool(sections.verdict) and bool(is_decision)


def states_outcome(text: str) -> bool:
    """Whether the text holds a court's conclusion, as an excerpt, a case report or an indictment does."""
    running = running_text(text)
    return bool(_OUTCOME.search(running) or _TRADITIONAL.search(running))


def _articles(cited: list[str], charges: tuple[str, ...], all_charges: set[str]) -> tuple[str, ...]:
    """The court cites the law once for everyone; a defendant gets the articles of his own charges."""
    seed = load_seed()
    own = {article for charge in charges for article in seed.charges[charge].articles}
    articles = [article for article in restore_suffixes(cited, charges) if article in seed.articles]
    if own.isdisjoint(articles):
        return ()
    return tuple(article for article in articles if article in own or all_charges == set(charges))


def _sentences(sections: Sections, parties: list[str], doubt: str) -> dict[str, Sentence]:
    if not doubt:
        if sentences := read_verdict(sections.verdict, parties):
            unnamed = [name for name in parties if name not in sentences]
            # With as many names as parties, one is only spelt or anonymised in two ways.
            missed = unnamed if len(sentences) + len(unnamed) == len(parties) else []
            return sentences | {name: Sentence(doubt="the verdict does not name this defendant") for name in missed}
        doubt = "no sentence could be read from the verdict" if sections.verdict else "the document has no verdict"
    return {name: Sentence(doubt=doubt) for name in parties or [""]}


def read_judgment(text: str) -> list[CaseRecord]:
    """One case per defendant. Raises ValueError for a document that is not criminal or tells no fact."""
    running = running_text(text)
    if _TRADITIONAL.search(running):
        raise ValueError("the judgment is in traditional characters; convert it to simplified ones")
    if branch := heading.other_branch(running):
        raise ValueError(
            f"this is {'a civil' if branch == 'civil' else 'an administrative'} judgment, not a criminal one"
        )
    sections = split_sections(running)
    fact = find_fact(sections.body)
    doubt = heading.why_not_first_verdict(running, sections.verdict)
    if not fact:
        fact, doubt = neutral_sentences(sections.body), doubt or "no statement of the facts was found"
    if not fact:
        raise ValueError("the judgment has no text before its reasoning")
    parties = heading.parties(sections.body)[:_MAX_DEFENDANTS]
    sentences = _sentences(sections, parties, doubt)
    if len(sentences) > _MAX_DEFENDANTS:
        raise ValueError(f"the judgment has more than {_MAX_DEFENDANTS} defendants")
    shared = CaseRecord(
        fact=fact,
        criminals=tuple(sentences) if len(sentences) > 1 else (),
        case_number=heading.case_number(running),
        court=heading.court(running),
        decided_on=heading.decided_on(sections.ending),
        document=text,
    )
    cited = list(cited_articles(sections.legal_basis))
    all_charges = {charge for sentence in sentences.values() for charge in sentence.labels.charges}
    records = []
    for name, sentence in sentences.items():
        labels = replace(sentence.labels, articles=_articles(cited, sentence.labels.charges, all_charges))
        note = sentence.doubt
        if labels.charges and not labels.articles and not note:
            note = "the judgment cites no article of this charge"
        records.append(replace(shared, defendant=name or None, labels=labels, note=note))
    return records
