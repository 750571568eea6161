"""Predicting with a stored model version."""

import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import tee
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.cases.models import Case
from annotation.cases.state import lock_states, refresh_states
from annotation.folders import cached_folder
from annotation.predictions.models import ModelVersion, StoredPrediction, VersionStatus
from predictor.schema import Fact, Prediction

if TYPE_CHECKING:
    from predictor.inference import Predictor

_loading = threading.Lock()


class NoLiveModelError(Exception):
    def __init__(self) -> None:
        super().__init__(_("No model is live yet. An admin can train one and make it live."))


def live_version() -> ModelVersion | None:
    return ModelVersion.objects.filter(status=VersionStatus.LIVE).defer("scores", "epochs", "comparison").first()


def predictor_for(version: ModelVersion) -> "Predictor":
    with _loading:
        return _load(version.bundle)


def live_predictor() -> "Predictor":
    version = live_version()
    if version is None:
        raise NoLiveModelError
    return predictor_for(version)


def predict_cases(*, cases: Sequence[Case], version: ModelVersion) -> None:
    """Store the version's prediction for each case that has none from it, and show it if the version is live."""
    list(predict_in_chunks(chunks=[cases], version=version))


def predict_in_chunks(*, chunks: Iterable[Sequence[Case]], version: ModelVersion) -> Generator[int, None, None]:
    """`predict_cases` for each chunk, predicting ahead of the writing. Gives each chunk's size once it is stored."""
    ahead, behind = tee((chunk, _unpredicted(chunk, version)) for chunk in chunks)

    def results() -> Generator[tuple[Prediction, float], None, None]:
        facts = (Fact(case.fact, case.defendant or None) for _, missing in ahead for case in missing)
        yield from predictor_for(version).predict_many(facts)

    with closing(results()) as coming:
        for chunk, missing in behind:
            rows = [_as_row(case, version, *next(coming)) for case in missing]
            with transaction.atomic():
                surviving = set(lock_states([case.pk for case in chunk]))
                kept = (row for row in rows if row.case_id in surviving)
                StoredPrediction.objects.bulk_create(kept, ignore_conflicts=True)
                refresh_states(surviving)
            yield len(chunk)


def _unpredicted(cases: Sequence[Case], version: ModelVersion) -> list[Case]:
    done = set(version.predictions.filter(case_id__in=[case.pk for case in cases]).values_list("case_id", flat=True))
    return [case for case in cases if case.pk not in done]


def _as_row(case: Case, version: ModelVersion, prediction: Prediction, priority: float) -> StoredPrediction:
    best = prediction["charges"][0]
    result = {key: value for key, value in prediction.items() if key not in {"text", "defendant"}}
    return StoredPrediction(
        case_id=case.pk,
        version=version,
        charge=best["label"],
        confidence=best["probability"],
        priority=priority,
        result=result,
    )


@lru_cache(maxsize=2)
def _load(bundle: str) -> "Predictor":
    from predictor.inference import Predictor  # torch takes seconds to import, and most processes never need it

    return Predictor.load(cached_folder(bundle))
