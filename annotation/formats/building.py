"""From named fields, whichever file they came from, to checked cases."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotation.formats import labels as values
from annotation.formats.articles import restore_suffixes
from annotation.formats.decoding import UNDECODABLE
from annotation.formats.judgments.heading import LATER_INSTANCE_NOTE
from annotation.formats.judgments.reader import is_judgment, read_judgment
from annotation.formats.limits import MAX_DOCUMENT_LENGTH, MAX_FACT_LENGTH, MAX_NAME_LENGTH
from annotation.formats.names import parse_names
from annotation.formats.numerals import parse_date
from annotation.formats.records import CaseRecord, Labels
from annotation.formats.spans import parse_spans
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS

Fields = Mapping[str, Any]

_UNSTORABLE = re.compile(f"[\x00\ud800-\udfff{UNDECODABLE}]")
_SENTENCE_PART = re.compile(r"[,;。]?(?:宣告)?(?=缓刑)|[,;。]?[并单]?处?(?=罚金)|[,;。]?(?=剥夺|并处没收|没收)")
_KIND_FIRST = re.compile("有期徒刑|拘役|管制")
_REASONING = re.compile(r"本\s*院\s*(?:经\s*)?(?:审\s*理\s*)?认\s*为|判\s*决\s*如\s*下")
_NO_LABELS = Labels()


def _text(value: object, what: str, limit: int) -> str:
    """Text that any database can store. Characters are replaced one for one, so offsets stay right."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise ValueError(f"{what} must be text, not “{str(value)[:40]}”")
    if len(value) > limit:
        raise ValueError(f"{what} is longer than {limit:,} characters")
    if not _UNSTORABLE.search(value):
        return value
    if UNDECODABLE in value:
        raise ValueError(f"{what} holds bytes that are not valid text; save the file as UTF-8")
    return _UNSTORABLE.sub("\ufffd", value.replace("\x00", " "))


def _short_text(value: object, what: str) -> str:
    return "" if value is None else _text(values.label_text(value, what).strip(), what, MAX_NAME_LENGTH)


def _spell_out_sentence(fields: Fields) -> Fields:
    """Split a term such as 有期徒刑一年，缓刑二年，并处罚金五千元 into its fields. Other columns win."""
    term = fields.get("term")
    if not isinstance(term, str) or values.is_blank(term):
        return fields
    text = values.squeezed(term, "the term").removeprefix("判处").rstrip("。")
    text = re.sub("死刑,?缓期[二两2]年执行", "死缓", text)
    if text == "无罪":
        return {**fields, "term": None, "not_guilty": True}
    main, *others = _SENTENCE_PART.split(text)
    found: dict[str, object] = {}
    for part in others:
        if part.startswith("缓刑"):
            found["suspension"] = part.removeprefix("缓刑")
        elif part.startswith("罚金"):
            found["fine"] = part.removeprefix("罚金")
    main = main or ("罚金" if "fine" in found else text)
    kind = _KIND_FIRST.match(main)
    found["penalty_kind"] = kind[0] if kind else main if main in values.PENALTY_WORDS else None
    return {
        **fields,
        **{name: value for name, value in found.items() if values.is_blank(fields.get(name))},
        "term": main,
    }


def _months(fields: Fields) -> int | None:
    if "death_penalty" in fields and values.parse_flag(fields["death_penalty"], "the death penalty"):
        return DEATH_MONTHS
    if "life_imprisonment" in fields and values.parse_flag(fields["life_imprisonment"], "life imprisonment"):
        return LIFE_MONTHS
    months = values.parse_term(fields.get("term"))
    in_years = values.parse_term(fields["term_years"], unit=12) if "term_years" in fields else None
    if in_years is None or months is None:
        return in_years if months is None else months
    # Two columns hold either the parts of one term (1 and 6) or the same term twice (1.5 and 18).
    if 0 <= months < 12 and in_years % 12 == 0:
        return in_years + months
    if abs(months - in_years) > 1:
        raise ValueError(f"the term is {in_years} months in one column and {months} in another")
    return months


def _suspension(fields: Fields) -> int | None:
    for name, unit in (("suspension", 1), ("suspension_years", 12)):
        # A yes or a no gives no length, and a length is all that is stored.
        if (
            name in fields
            and not values.is_blank(fields[name])
            and str(fields[name]).strip().lower() not in values.YES_OR_NO
        ):
            return values.parse_months(fields[name], "the suspension", unit=unit)
    return None


def _labels(fields: Fields, text: str) -> Labels:
    fields = _spell_out_sentence(fields)
    charges = fields.get("charges")
    acquitted = charges in ("无罪", ["无罪"])
    charges = () if acquitted else values.parse_charges(charges)
    kind = values.parse_penalty_kind(fields.get("penalty_kind"))
    months = _months(fields)
    fine = values.parse_fine(fields.get("fine"))
    return Labels(
        charges=charges,
        articles=restore_suffixes(values.parse_articles(fields.get("articles")), charges),
        months=values.MONTHS_OF_KIND[kind] if kind in values.MONTHS_OF_KIND and not months else months,
        penalty_kind=kind,
        suspension_months=_suspension(fields),
        fine=values.parse_fine(fields["fine_10k"], unit=10_000) if fine is None and "fine_10k" in fields else fine,
        not_guilty=acquitted or values.parse_flag(fields.get("not_guilty"), "not guilty"),
        evidence=parse_spans(fields.get("evidence"), text, utf16=fields.get("counts_utf16", False)),
    )


def _people(fields: Fields) -> tuple[str | None, tuple[str, ...]]:
    named = fields.get("defendant")
    # Beside a list of everyone, as in our own exports, the defendant is one name whatever it holds.
    exact = "criminals" in fields and isinstance(named, str)
    defendants = parse_names([named] if exact else named)
    everyone = tuple(_short_text(name, "a name") for name in parse_names(fields.get("criminals")) or defendants)
    defendants = defendants or everyone
    defendant = _short_text(defendants[0], "the defendant") if len(defendants) == 1 else None
    return defendant, () if everyone == (defendant,) else everyone


def _from_sections(fields: Fields) -> str:
    """A judgment that a table holds in parts, as OpenLaw's does."""
    parties, proceedings, reasoning, verdict = (
        _text(fields.get(name), f"the {name}", MAX_DOCUMENT_LENGTH).strip()
        for name in ("parties", "proceedings", "reasoning", "verdict")
    )
    if not proceedings:
        return ""
    if reasoning and not _REASONING.match(reasoning):
        reasoning = f"本院认为，{reasoning}"
    if verdict and not re.search("(?:判决|裁定)如下", reasoning[-20:] + verdict[:200]):
        verdict = f"判决如下：{verdict}"
    # OpenLaw joins paragraphs with 、.
    return "\n".join(
        re.sub("(?<=[。：；）])、", "\n", part) for part in (parties, proceedings, reasoning, verdict) if part
    )


def _overlay(read: Labels, given: Labels) -> Labels:
    """The file's own labels win over those read from its judgment."""
    if given.not_guilty:
        return given
    if given.charges and set(given.charges) != set(read.charges):
        read = replace(read, charges=given.charges, articles=(), not_guilty=False)
    if given.months is not None and given.months != read.months:
        read = replace(read, months=given.months, penalty_kind=None, suspension_months=None)
    return replace(
        read,
        articles=given.articles or read.articles,
        penalty_kind=given.penalty_kind or read.penalty_kind,
        suspension_months=given.suspension_months or read.suspension_months,
        fine=read.fine if given.fine is None else given.fine,
    )


def _from_judgment(given: CaseRecord, procedure: str) -> list[CaseRecord]:
    read = read_judgment(given.fact)
    if re.search("二审|再审|复核", procedure):
        read = [replace(record, labels=_NO_LABELS, note=LATER_INSTANCE_NOTE) for record in read]
    labels = given.labels
    if named := [record for record in read if record.defendant == given.defendant]:
        read = named
    elif given.defendant and (labels.charges or labels.months is not None):
        read = [replace(read[0], defendant=given.defendant, labels=_NO_LABELS, note="")]
    if len(read) > 1:
        labels = replace(_NO_LABELS, evidence=labels.evidence)  # one row's labels cannot be shared out among several
    records = [
        replace(
            record,
            labels=_overlay(record.labels, labels),
            case_number=given.case_number or record.case_number,
            court=given.court or record.court,
            decided_on=given.decided_on or record.decided_on,
            file=given.file,
            line=given.line,
        )
        for record in read
    ]
    return [_keeping_spans(record, given) for record in records] if labels.evidence else records


def _keeping_spans(record: CaseRecord, given: CaseRecord) -> CaseRecord:
    """Spans marked on a whole judgment need its text as it is, so it is only cut off before the reasoning."""
    reasoning = _REASONING.search(given.fact)
    fact = given.fact[: reasoning.start() if reasoning else None]
    if any(span.end > len(fact) for span in given.labels.evidence):
        raise ValueError("a span lies in the court's reasoning or verdict, which is no part of the fact")
    return replace(record, fact=fact, labels=replace(record.labels, evidence=given.labels.evidence))


def build_cases(fields: Fields, file: str, line: int | None) -> list[CaseRecord]:
    """The cases in one row or JSON record. Raises ValueError with the cause."""
    case_type = str(fields.get("case_type") or "")
    if case_type and re.search("民事|行政|执行|赔偿|civil", case_type, re.IGNORECASE) and "刑" not in case_type:
        raise ValueError(f"this is a civil or administrative case ({case_type[:20]}), not a criminal one")
    document = _text(fields.get("document"), "the document", MAX_DOCUMENT_LENGTH)
    fact = _text(fields.get("fact"), "the text", MAX_DOCUMENT_LENGTH)
    from_document = not fact or fact.isspace()
    text = (document if document.strip() else _from_sections(fields)) if from_document else fact
    if not text or text.isspace():
        raise ValueError("the fact is missing or empty")
    whole = fields.get("states_outcome") or is_judgment(text) or (from_document and bool(_REASONING.search(text)))
    if not whole and "charges" not in fields and "cause" in fields:
        fields = {**fields, "charges": fields["cause"]}
    defendant, criminals = _people(fields)
    record = CaseRecord(
        fact=text,
        defendant=defendant,
        labels=_labels(fields, text),
        criminals=criminals,
        case_number=_short_text(fields.get("case_number"), "the case number"),
        court=_short_text(fields.get("court"), "the court"),
        decided_on="" if values.is_blank(fields.get("decided_on")) else parse_date(fields["decided_on"]),
        document="" if from_document else document,
        note=_text(fields.get("note"), "the note", MAX_FACT_LENGTH),
        file=file,
        line=line,
    )
    records = _from_judgment(record, str(fields.get("procedure", ""))) if whole else [record]
    if len(records[0].fact) > MAX_FACT_LENGTH:
        raise ValueError(f"the fact is longer than {MAX_FACT_LENGTH:,} characters")
    return records
