"""Fills the queue of stored labels that are probably wrong."""

import json
from collections.abc import Sequence

from django.db import transaction

from annotation.cases.labels import court_labels, with_labels
from annotation.cases.models import Case, CaseState
from annotation.cases.state import lock_states, refresh_states
from annotation.folders import scratch_folder
from annotation.predictions.models import LabelDoubt
from predictor.schema import Doubt
from worker.jobs.attempt import Attempt
from worker.models import Stage
from worker.training.snapshot import write_snapshot
from worker.training.trainer import run_predictor

_CHUNK = 500
_CHECKED = 0.97  # the share of the progress bar before the doubts are stored


def check_labels(attempt: Attempt) -> None:
    """Repeatable: each check replaces the doubts of the one before."""
    attempt.report(Stage.SNAPSHOT, 0)
    with scratch_folder() as scratch:
        write_snapshot(scratch, attempt.check)
        run_predictor(attempt, ["doubt", str(scratch), str(scratch / "doubts.jsonl")], scratch, _CHECKED)
        with (scratch / "doubts.jsonl").open("rb") as lines:
            doubts = {doubt.id: doubt for doubt in (Doubt(**json.loads(line)) for line in lines)}
    touched = sorted({*doubts, *LabelDoubt.objects.values_list("pk", flat=True)})
    for start in range(0, len(touched), _CHUNK):
        attempt.check()
        _store(touched[start : start + _CHUNK], doubts)
    attempt.save_result(suspects=CaseState.objects.filter(suspect=True).count())


@transaction.atomic
def _store(case_ids: Sequence[int], doubts: dict[int, Doubt]) -> None:
    case_ids = lock_states(case_ids)
    LabelDoubt.objects.filter(pk__in=case_ids).delete()
    LabelDoubt.objects.bulk_create(
        LabelDoubt(
            case=case,
            revision=case.state.revision,
            doubted_charge=doubt.doubted_charge,
            likelier_charge=doubt.likelier_charge,
            strength=doubt.strength,
        )
        for case in with_labels(Case.objects.filter(pk__in=case_ids))
        if (doubt := doubts.get(case.pk)) and _rests_on_one_opinion(case, doubt.doubted_charge)
    )
    refresh_states(case_ids)


def _rests_on_one_opinion(case: Case, charge: str) -> bool:
    """False where the charge was corrected during the check, or where an analyst has confirmed it."""
    court, review = court_labels(case), case.state.review
    by_court = court is not None and charge in court.charges
    if review is None:
        return by_court
    return charge in review.charges and not by_court and case.state.revision == 1
