"""Freezes the training data in a folder, so that a run is not affected by later edits."""

import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson
from django.db.models import Max

from annotation.cases.models import Batch, CaseState, CourtLabels
from annotation.law.catalog import CurrentCatalog
from annotation.law.models import ClassMerge, ElementEdit
from annotation.predictions.models import ModelVersion
from annotation.reviews.models import Review
from worker.training.examples import stored_examples


def write_snapshot(folder: Path, check: Callable[[], None]) -> dict[str, Any]:
    """Gives the snapshot's summary. Equal data gives an equal fingerprint."""
    marks = _marks()
    catalog = orjson.dumps(CurrentCatalog().for_training())
    (folder / "catalog.json").write_bytes(catalog)
    digest = hashlib.sha256(catalog)
    counts = Counter(train=0, valid=0, test=0, court=0, review=0)
    with (folder / "cases.jsonl").open("wb") as lines:
        for example in stored_examples():
            check()
            line = orjson.dumps(example, option=orjson.OPT_APPEND_NEWLINE)
            lines.write(line)
            digest.update(line)
            counts.update([example["split"], example["source"]])
    return {"fingerprint": digest.hexdigest(), **counts, **marks}


def changes_since(version: ModelVersion | None) -> dict[str, int]:
    """What a snapshot taken now would have that the version's did not."""
    then = version.snapshot_summary if version else {}
    reviews = Review.objects.filter(pk__gt=then.get("last_review", 0))
    counting = CaseState.objects.filter(review__in=reviews)
    return {
        "labelled_cases": CourtLabels.objects.filter(batch__gt=then.get("last_batch", 0)).count(),
        "reviews": counting.count(),
        "corrections": counting.filter(review__accepted=False).count(),
        "element_edits": ElementEdit.objects.filter(pk__gt=then.get("last_edit", 0)).count()
        + ClassMerge.objects.filter(pk__gt=then.get("last_merge", 0)).count(),
    }


def _marks() -> dict[str, int]:
    tables = {"last_batch": Batch, "last_review": Review, "last_edit": ElementEdit, "last_merge": ClassMerge}
    return {name: model._default_manager.aggregate(last=Max("pk"))["last"] or 0 for name, model in tables.items()}
