"""CAIL2018's record, with the additions that keep all that this product knows of a case."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.formats.columns import map_headers
from annotation.formats.records import CaseRecord
from predictor.labels import DEATH_MONTHS, LIFE_MONTHS


def named_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON object's values by field name, with those under `meta` brought up."""
    if isinstance(meta := record.get("meta"), dict):
        record = {**meta, **record}
    elif meta is not None:
        raise ValueError("“meta” must be an object")
    fields = {field: record[key] for key, field in map_headers(tuple(record)).items() if field}
    if "all_criminals" in record and "defendant" not in fields:
        fields["defendant"] = record.get("criminals")
    return fields


def fields_by_defendant(record: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The fields of each case in a record: one, or one for each entry of its `defendants`."""
    shared = named_fields(record)
    entries = record.get("defendants")
    if not isinstance(entries, list) or not entries:
        yield shared
        return
    defendants = [entry if isinstance(entry, dict) else {"name": entry} for entry in entries]
    names = [defendant.get("name") for defendant in defendants]
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise ValueError("every entry of “defendants” needs a name")
    spans = shared.get("evidence") or []
    if not isinstance(spans, list):
        raise ValueError("the evidence must be a list of spans")
    owners = [span.get("defendant") if isinstance(span, dict) else None for span in spans]
    if strangers := [owner for owner in owners if owner is not None and owner not in names]:
        raise ValueError(f"a span names “{str(strangers[0])[:40]}”, who is not among the defendants")
    for index, (name, defendant) in enumerate(zip(names, defendants, strict=True)):
        if defendant in defendants[:index]:
            continue
        own = named_fields(defendant)
        fields = {"criminals": names, **shared}
        if len(defendants) > 1:
            # The record's labels are everyone's together: they are this defendant's only if the charges are.
            same_charges = own.get("charges", shared.get("charges")) == shared.get("charges")
            for field in ("term", "fine", "penalty_kind", "suspension", *([] if same_charges else ["articles"])):
                fields.pop(field, None)
        fields["evidence"] = [span for span, owner in zip(spans, owners, strict=True) if owner in (None, name)]
        yield {**fields, **own, "defendant": name}


def details(record: CaseRecord) -> dict[str, Any]:
    """What CAIL2018's record has no place for, where it is known."""
    labels = record.labels
    known = {
        "penalty_kind": labels.penalty_kind,
        "suspension_months": labels.suspension_months,
        "not_guilty": labels.not_guilty or None,
        "all_criminals": list(record.criminals) if record.defendant and record.criminals else None,
        "case_number": record.case_number or None,
        "court": record.court or None,
        "decided_on": record.decided_on or None,
    }
    return {key: value for key, value in known.items() if value is not None}


def to_cail(record: CaseRecord) -> dict[str, Any]:
    labels = record.labels
    meta: dict[str, Any] = {
        "relevant_articles": list(labels.articles),
        "accusation": list(labels.charges),
        "criminals": [record.defendant] if record.defendant else list(record.criminals),
    }
    if labels.fine is not None:
        meta["punish_of_money"] = labels.fine
    if labels.months is not None:
        meta["term_of_imprisonment"] = {
            "death_penalty": labels.months == DEATH_MONTHS,
            "imprisonment": max(labels.months, 0),
            "life_imprisonment": labels.months == LIFE_MONTHS,
        }
    line = {
        "fact": record.fact,
        "meta": meta | details(record),
        "evidence": [span._asdict() for span in labels.evidence],
    }
    return line | {key: text for key, text in (("note", record.note), ("document", record.document)) if text}
