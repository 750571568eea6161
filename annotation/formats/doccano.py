"""doccano's JSON lines. Its offsets count UTF-16 units."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from annotation.formats.cail import details, named_fields
from annotation.formats.columns import LABEL_KEYS
from annotation.formats.labels import is_blank, parse_articles, parse_charges, parse_term
from annotation.formats.records import CaseRecord
from annotation.formats.spans import to_utf16


def _field_of(category: object) -> str:
    for field, parse in (("charges", parse_charges), ("articles", parse_articles), ("term", parse_term)):
        # A bare number may be another tool's class index, so it is never taken for a term.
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


def add_labels(fields: dict[str, Any], values: Iterable[Any]) -> dict[str, Any]:
    """The fields with the spans and categories that other tools keep under a name such as `label`."""
    items = []
    for value in values:
        if isinstance(value, str):
            value = [item for item in value.split("#") if not is_blank(item)]  # doccano's separator in CSV
        items += value if isinstance(value, list) else [] if value is None else [value]
    # Beside a charge or a whole judgment, such a column holds someone's own tags.
    if not any(fields.get(field) for field in ("charges", "cause", "document", "proceedings")):
        add_categories(fields, [item for item in items if not isinstance(item, list | dict)])
    spans = [item for item in items if isinstance(item, list | dict)]
    return fields | ({"evidence": spans, "counts_utf16": True} if spans else {})


def doccano_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    fields = named_fields(record)
    if isinstance(record.get("data"), str):  # older versions' name for the text
        fields.setdefault("fact", record["data"])
    return add_labels(fields, (record.get(key) for key in LABEL_KEYS))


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
