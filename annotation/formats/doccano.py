"""doccano's JSON lines. Its offsets count UTF-16 units."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from annotation.formats.cail import details, named_fields
from annotation.formats.labels import parse_articles, parse_charges, parse_term
from annotation.formats.records import CaseRecord
from annotation.formats.spans import to_utf16

LABEL_KEYS = ("cats", "entities", "label", "labels")


def _field_of(category: object) -> str:
    for field, parse in (("charges", parse_charges), ("articles", parse_articles), ("term", parse_term)):
        # A bare number may be another tool's class index, and an article or a term is never guessed from it.
        with suppress(ValueError):
            if (
                isinstance(category, str)
                and parse(category) not in ((), None)
                and (field != "term" or not category.isdigit())
            ):
                return field
    if category == "无罪":
        return "not_guilty"
    raise ValueError(f"unknown label “{str(category)[:80]}”: it is not a charge, an article or a term")


def add_categories(fields: dict[str, Any], categories: list[Any]) -> None:
    """Sort labels that come with no field name into charges, articles and the term."""
    by_field: dict[str, list[Any]] = {}
    for category in categories:
        by_field.setdefault(_field_of(category), []).append(category)
    for field, found in by_field.items():
        if field == "term" and len(found) > 1:
            raise ValueError(f"the case has {len(found)} terms")
        fields[field] = found if field in ("charges", "articles") else found[0]


def doccano_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    fields = named_fields(record)
    if isinstance(record.get("data"), str):  # doccano's name for the text until version 1.6
        fields.setdefault("fact", record["data"])
    items = [
        item
        for key in LABEL_KEYS
        if (value := record.get(key))
        for item in (value if isinstance(value, list) else [value])
    ]
    add_categories(fields, [item for item in items if not isinstance(item, list | dict)])
    if spans := [item for item in items if isinstance(item, list | dict)]:
        fields |= {"evidence": spans, "counts_utf16": True}
    return fields


def article_label(article: str) -> str:
    base, _, suffix = article.partition("-")
    return f"第{base}条" + (f"之{'一二三四五六七八九'[int(suffix) - 1]}" if suffix else "")


def to_doccano(record: CaseRecord) -> dict[str, Any]:
    """doccano keeps the keys that it does not know as metadata, and exports them again."""
    labels = record.labels
    metadata = {"defendant": record.defendant, "months": labels.months, "fine": labels.fine}
    return {
        "text": record.fact,
        "cats": [*labels.charges, *map(article_label, labels.articles)],
        "entities": [[start, end, element] for element, start, end in to_utf16(labels.evidence, record.fact)],
        **{key: value for key, value in metadata.items() if value is not None},
        **details(record),
        "all_criminals": list(record.criminals),
    }
