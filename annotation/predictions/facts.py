"""What a pasted text asks to have predicted."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.causes import translated
from annotation.formats.reading import read_text
from annotation.formats.records import MAX_FACT_LENGTH, CaseRecord, Refusal
from predictor.schema import Fact
from predictor.text.scope import out_of_scope


def facts_in(text: str, defendant: str | None = None) -> list[Fact]:
    return [Fact(record.fact, record.defendant) for record in records_in(text, defendant)]


def records_in(text: str, defendant: str | None = None) -> list[CaseRecord]:
    """One case, or for a whole judgment one per defendant, unless `defendant` picks one."""
    found = read_text(text)
    records = [each for each in found if isinstance(each, CaseRecord)]
    if not records and text.strip() and len(text) <= MAX_FACT_LENGTH and out_of_scope(text):
        return [CaseRecord(text, defendant or None)]  # a civil judgment, say: its prediction carries the warning
    if not records:
        raise ValidationError({"text": [translated(each.cause) for each in found if isinstance(each, Refusal)]})
    named = [record.defendant for record in records if record.defendant]
    if defendant and named and defendant not in named:
        message = _("This judgment's defendants are %(names)s.") % {"names": "、".join(named)}
        raise ValidationError({"defendant": message})
    if defendant:
        return [replace(record, defendant=defendant) for record in records if record.defendant in (defendant, None)]
    return records
