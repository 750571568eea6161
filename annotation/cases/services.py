"""Export, assignment and deletion of a selection of cases."""

from collections import Counter
from collections.abc import Iterator

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.accounts import audit
from annotation.accounts.models import Action, User
from annotation.cases import search
from annotation.cases.chunks import ids_in_chunks, in_chunks
from annotation.cases.labels import as_record, with_labels
from annotation.cases.models import Batch, Case, CaseState
from annotation.cases.state import lock_states, refresh_states
from annotation.formats.writing import export_chunks
from annotation.locks import Lock, hold


def export_cases(*, selection: QuerySet[CaseState], file_format: str, user: User | None) -> Iterator[bytes]:
    """The selected cases with their current labels, in import order."""
    audit.record(Action.EXPORT, user, format=file_format, cases=selection.count())
    records = (
        as_record(case)
        for case_ids in ids_in_chunks(selection)
        for case in with_labels(Case.objects.filter(pk__in=case_ids)).order_by("pk")
    )
    return export_chunks(file_format, records)


def assign_cases(*, selection: QuerySet[CaseState], assignee: User | None) -> int:
    assigned = 0
    for states in in_chunks(selection.only("pk")):
        with transaction.atomic():
            case_ids = lock_states([state.pk for state in states])
            assigned += CaseState.objects.filter(pk__in=case_ids).update(assignee=assignee)
    return assigned


def delete_cases(*, selection: QuerySet[CaseState], user: User | None) -> int:
    """Delete the cases for good, with their predictions and reviews."""
    audit.record(Action.DELETION, user, cases=selection.count())
    deleted = 0
    for states in in_chunks(selection.only("pk")):
        with transaction.atomic():
            hold(Lock.CASES)
            case_ids = lock_states([state.pk for state in states])
            cases = Case.objects.filter(pk__in=case_ids)
            search.unindex_facts(cases.values_list("pk", "fact"))
            for batch_id, count in Counter(cases.values_list("batch_id", flat=True)).items():
                Batch.objects.filter(pk=batch_id).update(size=F("size") - count)
            cases.delete()
        deleted += len(case_ids)
    return deleted


def delete_batch(*, batch: Batch, user: User | None) -> int:
    """Undo an import: its cases go, and so do the labels that it gave to older cases."""
    deleted = delete_cases(selection=CaseState.objects.filter(case__batch=batch), user=user)
    for rows in in_chunks(batch.court_labels.only("pk")):
        with transaction.atomic():
            case_ids = lock_states([row.pk for row in rows])
            batch.court_labels.filter(pk__in=case_ids).delete()
            refresh_states(case_ids)
    batch.delete()
    return deleted
