"""Which cases go together in a step, and how each is varied."""

import random
from collections.abc import Sequence
from dataclasses import replace

from predictor.documents import DEFENDANT, NAME
from predictor.settings import NetworkSettings
from predictor.training.corpus import Case

_BATCHES_SORTED_TOGETHER = 60
_STEPS_WANTED = 150
_FEWEST_STEPS = 25
_HIDE_DEFENDANT = 0.3


def batch_size(cases: int, settings: NetworkSettings) -> int:
    """Smaller for a small corpus, which needs steps more than it needs speed."""
    return min(settings.batch_size, max(4, cases // _STEPS_WANTED))


def epoch_batches(lengths: Sequence[int], size: int, shuffler: random.Random) -> list[list[int]]:
    """Cases of like length, in random order. A handful of cases is gone through several times."""
    batches: list[list[int]] = []
    while len(batches) < _FEWEST_STEPS:
        order = shuffler.sample(range(len(lengths)), len(lengths))
        for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            pool = sorted(order[start : start + size * _BATCHES_SORTED_TOGETHER], key=lengths.__getitem__)
            batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    shuffler.shuffle(batches)
    return batches


def varied(case: Case, settings: NetworkSettings, shuffler: random.Random) -> Case:
    """Cut to the training length, with some words dropped. Users often name no defendant, so it is hidden at times."""
    document = case.document
    kept = document.clauses_within(settings.max_tokens)[: settings.max_clauses or None]
    marked = (case.evidence == 1).any()  # marks are about one defendant, and mean little without the name
    hidden = settings.word_dropout > 0 and shuffler.random() < _HIDE_DEFENDANT / (3 if marked else 1)
    clauses = []
    for index in kept:
        clause = document.clauses[index]
        words = [word for word in clause if word == DEFENDANT or shuffler.random() >= settings.word_dropout]
        clauses.append([NAME if hidden and word == DEFENDANT else word for word in words or clause])
    return replace(case, document=replace(document.only(kept), clauses=clauses), evidence=case.evidence[kept])
