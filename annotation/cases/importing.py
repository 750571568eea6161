"""Stores records as cases, a chunk per transaction."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from django.db import transaction
from django.db.models import F, Max

from annotation.cases import search
from annotation.cases.inserting import insert
from annotation.cases.labels import court_labels
from annotation.cases.models import Batch, Case, CourtLabels, Split
from annotation.cases.state import derive_state, lock_states, refresh_states
from annotation.formats.records import CaseRecord, Labels
from annotation.locks import Lock, hold

_NO_LABELS = Labels()
_NO_ID_YET = 0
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


class Draft:
    """The rows that a record becomes if it is new. Making them needs no database, so another thread can do it."""

    def __init__(self, record: CaseRecord) -> None:
        self.case = Case(
            text_key=text_key(record.fact),
            fact=record.fact,
            defendant=record.defendant or "",
            criminals=record.criminals,
            case_number=record.case_number,
            court=record.court,
            decided_on=record.decided_on,
            document=record.document,
            note=record.note,
        )
        self.pairs = search.pairs_of(record.fact)
        self.label(record.labels)

    def label(self, labels: Labels) -> None:
        self.labels = labels
        self.court = None if labels == _NO_LABELS else CourtLabels(**CourtLabels.columns(labels))
        self.state, self.tags = derive_state(_NO_ID_YET, labels)


def store_records(*, records: Sequence[CaseRecord], batch: Batch, split: Split | None = None) -> Counter[Outcome]:
    with transaction.atomic():
        return store_drafts(drafts=[Draft(record) for record in records], batch=batch, split=split)


def store_drafts(*, drafts: Sequence[Draft], batch: Batch, split: Split | None) -> Counter[Outcome]:
    """Call in a transaction. A text that is already stored keeps its split, whatever `split` says."""
    hold(Lock.CASES)
    keys = [draft.case.text_key for draft in drafts]
    stored = Case.objects.filter(text_key__in=keys).select_related("court_labels").defer("document")
    known = {(case.text_key, case.defendant): (case, court_labels(case) or _NO_LABELS) for case in stored}
    splits = {case.text_key: case.split for case in stored}
    added: dict[tuple[str, str], Draft] = {}
    newly_labelled: dict[int, Labels] = {}
    outcomes: Counter[Outcome] = Counter()
    for key, draft in zip(keys, drafts, strict=True):
        identity, labels = (key, draft.case.defendant), draft.labels
        if identity not in known:
            draft.case.batch_id = batch.pk
            draft.case.split = splits.setdefault(key, split or _SPLIT_BY_DIGIT[int(key, 16) % 10])
            known[identity], added[identity] = (draft.case, labels), draft
            outcomes[Outcome.ADDED] += 1
            continue
        case, old_labels = known[identity]
        if draft.court and draft.case.fact != case.fact:
            # Its offsets point into another spelling of the text.
            labels = replace(labels, evidence=old_labels.evidence)
        if draft.court is None or labels == old_labels:
            outcomes[Outcome.DUPLICATE] += 1
        elif old_labels != _NO_LABELS:
            outcomes[Outcome.CONFLICTING] += 1
        else:
            known[identity] = case, labels
            if identity in added:
                added[identity].label(labels)
            else:
                newly_labelled[case.pk] = labels
            outcomes[Outcome.LABELLED] += 1
    if newly_labelled:
        _label_cases(newly_labelled, batch)
    if added:
        _add_cases(list(added.values()), batch)
    return outcomes


def _label_cases(labels: Mapping[int, Labels], batch: Batch) -> None:
    case_ids = lock_states(labels.keys())
    insert([CourtLabels(case_id=pk, batch_id=batch.pk, **CourtLabels.columns(labels[pk])) for pk in case_ids])
    refresh_states(case_ids)


def _add_cases(drafts: Sequence[Draft], batch: Batch) -> None:
    insert([draft.case for draft in drafts])
    # The lock keeps other imports out, so ours are the newest keys, in our order and with no gap.
    first_id = Case.objects.aggregate(pk=Max("pk"))["pk"] - len(drafts) + 1
    for case_id, draft in enumerate(drafts, first_id):
        draft.state.case_id = case_id
        for tag in draft.tags:
            tag.case_id = case_id
        if draft.court:
            draft.court.case_id, draft.court.batch_id = case_id, batch.pk
    insert([draft.court for draft in drafts if draft.court])
    insert([draft.state for draft in drafts])
    insert([tag for draft in drafts for tag in draft.tags])
    Batch.objects.filter(pk=batch.pk).update(size=F("size") + len(drafts))
    search.index_pairs([(case_id, draft.pairs) for case_id, draft in enumerate(drafts, first_id)])
