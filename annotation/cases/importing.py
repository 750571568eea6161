"""Stores records as cases, a chunk per transaction."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from django.db import transaction
from django.db.models import Max

from annotation.cases import search
from annotation.cases.inserting import insert
from annotation.cases.labels import court_labels
from annotation.cases.models import Batch, Case, CourtLabels, Split
from annotation.cases.state import derive_state, lock_states, refresh_states
from annotation.formats.records import CaseRecord, Labels
from annotation.locks import Lock, hold

_NO_LABELS = Labels()
_SPLIT_BY_DIGIT = (Split.TRAIN,) * 8 + (Split.VALID, Split.TEST)


class Outcome(StrEnum):
    ADDED = "added"
    LABELLED = "labelled"  # the case was stored without labels, and now has them
    DUPLICATE = "duplicate"
    CONFLICTING = "conflicting"  # a duplicate with other labels; the stored ones stay


def text_key(text: str) -> str:
    """The same for copies that differ only in white space or in full-width forms."""
    canonical = "".join(unicodedata.normalize("NFKD", text).split())
    return hashlib.blake2b(canonical.encode(), digest_size=16).hexdigest()


def store_records(*, records: Sequence[CaseRecord], batch: Batch, split: Split | None = None) -> Counter[Outcome]:
    """A text that is already stored keeps its split, whatever `split` says."""
    keys = [text_key(record.fact) for record in records]
    with transaction.atomic():
        hold(Lock.CASES)
        stored = Case.objects.filter(text_key__in=keys).select_related("court_labels").defer("document")
        known = {(case.text_key, case.defendant): (case, court_labels(case)) for case in stored}
        stored_identities = set(known)
        splits = {case.text_key: case.split for case in stored}
        changed = {}
        outcomes: Counter[Outcome] = Counter()
        for key, record in zip(keys, records, strict=True):
            identity = key, record.defendant or ""
            labels = None if record.labels == _NO_LABELS else record.labels
            if identity not in known:
                chosen = splits.setdefault(key, split or _SPLIT_BY_DIGIT[int(key, 16) % 10])
                known[identity] = changed[identity] = _new_case(record, key, chosen, batch), labels
                outcomes[Outcome.ADDED] += 1
                continue
            case, old_labels = known[identity]
            if labels and record.fact != case.fact:
                # Its offsets point into another spelling of the text.
                labels = replace(labels, evidence=old_labels.evidence if old_labels else ())
            if labels is None or labels == (old_labels or _NO_LABELS):
                outcomes[Outcome.DUPLICATE] += 1
            elif old_labels:
                outcomes[Outcome.CONFLICTING] += 1
            else:
                known[identity] = changed[identity] = case, labels
                outcomes[Outcome.LABELLED] += 1

        added = [pair for identity, pair in changed.items() if identity not in stored_identities]
        relabelled = lock_states([case.pk for identity, (case, _) in changed.items() if identity in stored_identities])
        _add_cases(added)
        labelled = [(case.pk, CourtLabels.columns(labels)) for case, labels in changed.values() if labels]
        insert([CourtLabels(case_id=pk, batch_id=batch.pk, **columns) for pk, columns in labelled])
        if relabelled:
            refresh_states(relabelled)
    return outcomes


def _add_cases(added: Sequence[tuple[Case, Labels | None]]) -> None:
    newest = Case.objects.aggregate(pk=Max("pk", default=0))["pk"]
    insert([case for case, _ in added])
    # Keys rise, and the lock keeps other imports out, so the newer keys are ours and in our order.
    case_ids = Case.objects.filter(pk__gt=newest).order_by("pk").values_list("pk", flat=True)
    for (case, _), pk in zip(added, case_ids, strict=True):
        case.pk = pk
    derived = [derive_state(case.pk, labels) for case, labels in added]
    insert([state for state, _ in derived])
    insert([tag for _, tags in derived for tag in tags])
    search.index_facts((case.pk, case.fact) for case, _ in added)


def _new_case(record: CaseRecord, key: str, split: str, batch: Batch) -> Case:
    return Case(
        batch_id=batch.pk,
        text_key=key,
        split=split,
        fact=record.fact,
        defendant=record.defendant or "",
        criminals=record.criminals,
        case_number=record.case_number,
        court=record.court,
        decided_on=record.decided_on,
        document=record.document,
        note=record.note,
    )
