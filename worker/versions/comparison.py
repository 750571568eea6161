"""Compares a new version with the live one, on stored test cases that neither trained on."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any

from annotation.cases.models import Split
from annotation.folders import cached_folder
from annotation.predictions.models import ModelVersion
from annotation.predictions.services import predictor_for
from predictor.bundle import text_hash, training_hashes
from predictor.labels import term_class
from predictor.schema import Example, Prediction
from worker.training.examples import predict_examples, stored_examples

MIN_CASES = 30
MAX_CASES = 3000
RESAMPLES = 2000
LISTED = 50

Hits = dict[str, bool]  # by task; a task that the case has no label for is left out


class Verdict(StrEnum):
    BETTER = "better"
    SIMILAR = "similar"
    WORSE = "worse"
    TOO_FEW = "too_few"


def compare(new: ModelVersion, live: ModelVersion, on_progress: Callable[[float], None]) -> dict[str, Any]:
    seen = training_hashes(cached_folder(new.bundle)) | training_hashes(cached_folder(live.bundle))
    unseen = (each for each in stored_examples(Split.TEST) if each["charges"] and text_hash(each["text"]) not in seen)
    examples = list(islice(unseen, MAX_CASES))
    if len(examples) < MIN_CASES:
        return {"live": live.pk, "cases": len(examples), "verdict": Verdict.TOO_FEW}
    hits: list[Hits] = []
    for version in (live, new):
        for example, prediction in predict_examples(predictor_for(version), examples):
            hits.append(_hits(example, prediction))
            on_progress(len(hits) / len(examples) / 2)
    return {"live": live.pk} | summarise(examples, hits[: len(examples)], hits[len(examples) :])


def summarise(examples: Sequence[Example], live: Sequence[Hits], new: Sequence[Hits]) -> dict[str, Any]:
    tasks = {}
    for task in ("charge", "article", "term"):
        pairs = [(before[task], after[task]) for before, after in zip(live, new, strict=True) if task in before]
        if len(pairs) >= MIN_CASES:
            tasks[task] = _difference(pairs)
    if any(task["high"] < 0 for task in tasks.values()):
        verdict = Verdict.WORSE
    else:
        verdict = Verdict.BETTER if any(task["low"] > 0 for task in tasks.values()) else Verdict.SIMILAR

    gains: Counter[str] = Counter()
    flipped: dict[int, list[int]] = {1: [], -1: []}
    for example, before, after in zip(examples, live, new, strict=True):
        if change := after["charge"] - before["charge"]:
            flipped[change].append(example["id"])
            gains.update(dict.fromkeys(example["charges"], change))
    return {
        "cases": len(examples),
        "verdict": verdict,
        "tasks": tasks,
        "better_charges": (+gains).most_common(LISTED),
        "worse_charges": (-gains).most_common(LISTED),
        "fixed": {"count": len(flipped[1]), "cases": flipped[1][:LISTED]},
        "broken": {"count": len(flipped[-1]), "cases": flipped[-1][:LISTED]},
    }


def _hits(example: Example, prediction: Prediction) -> Hits:
    hits = {"charge": prediction["charges"][0]["label"] in example["charges"]}
    if example["articles"]:
        hits["article"] = prediction["articles"][0]["label"] in example["articles"]
    if example["months"] is not None:
        hits["term"] = prediction["term"]["class"] == term_class(example["months"])
    return hits


def _difference(pairs: Sequence[tuple[bool, bool]]) -> dict[str, float]:
    """Both accuracies, and the 95% paired bootstrap interval of their difference."""
    import numpy as np  # the web server imports this module only for its verdicts

    live, new = np.array(pairs, dtype=float).T
    resampled = np.random.default_rng(0).choice(new - live, size=(RESAMPLES, len(pairs))).mean(axis=1)
    low, high = np.quantile(resampled, [0.025, 0.975])
    return {"cases": len(pairs), "live": live.mean(), "new": new.mean(), "low": float(low), "high": float(high)}
