"""Finds stored charges that are probably wrong. Each case is scored by an n-gram model that never saw its text."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import tee
from pathlib import Path

import numpy as np

from predictor.documents import read_documents, text_options
from predictor.label_space import LabelSpace
from predictor.labels import SPLITS
from predictor.networks.ngrams import Ngrams
from predictor.recipes import DEFAULT_RECIPE, RECIPES
from predictor.schema import Doubt
from predictor.training.corpus import Case, as_case, fact_of
from predictor.training.linear import train_ngrams
from predictor.training.progress import Event, Progress, TrainingError
from predictor.training.snapshot import Snapshot
from predictor.training.spool import Spool

FOLDS = 3
FEWEST_CASES = 100
_CHUNK = 1000
_SMALLEST_LEAD = 3.0  # in logits
_HALF_STRENGTH_LEAD = 6.0
_HALF_KNOWN_CASES = 5  # a charge with few other cases scores low even where it is right


def find_doubts(snapshot_path: Path, output: Path, seed: int, emit: Callable[[Event], None]) -> None:
    """Writes a `Doubt` to a line."""
    recipe, snapshot = RECIPES[DEFAULT_RECIPE], Snapshot(snapshot_path)
    progress = Progress(emit, {"preparing": 1, **{f"fold {fold}": 2 for fold in range(FOLDS)}})
    entries = [entry for entry in snapshot.entries(SPLITS) if entry.charges]
    if len(entries) < FEWEST_CASES:
        raise TrainingError(f"A label check needs {FEWEST_CASES} cases with a charge, and there are {len(entries)}.")
    labels = LabelSpace.covering([charge for entry in entries for charge in entry.charges], [], snapshot.catalog)
    folds = np.array([int(entry.text_hash, 16) % FOLDS for entry in entries])
    ahead, behind = tee(example for _, example in snapshot.examples(SPLITS) if example["charges"])
    documents = read_documents(map(fact_of, ahead), text_options(recipe.text, snapshot.catalog))
    with tempfile.TemporaryFile() as file, output.open("w", encoding="utf-8") as lines:
        cases: Spool[Case] = Spool(file)
        ids = []
        for document, example in zip(documents, behind, strict=True):
            cases.append(as_case(document, example, labels, np.zeros(0, dtype=np.float32)))
            ids.append(example["id"])
            progress.report("preparing", len(ids) / len(entries))
        for fold in range(FOLDS):
            others, own = np.flatnonzero(folds != fold).tolist(), np.flatnonzero(folds == fold).tolist()
            if not (others and own):
                continue
            member = Ngrams(labels, recipe.ngrams.longest)
            train_ngrams(member, cases, others, labels, recipe.ngrams, seed, partial(progress.report, f"fold {fold}"))
            known = Counter(labels.charge_index[charge] for index in others for charge in entries[index].charges)
            for index, stored, likelier, strength in _doubted(member, cases, own, known):
                names = labels.charges[stored], labels.charges[likelier]
                print(json.dumps(Doubt(ids[index], *names, round(strength, 4))._asdict()), file=lines)


def _doubted(
    member: Ngrams, cases: Spool[Case], indices: Sequence[int], known: Counter[int]
) -> Iterator[tuple[int, int, int, float]]:
    for start in range(0, len(indices), _CHUNK):
        chunk = {index: cases[index] for index in indices[start : start + _CHUNK]}
        rows = member([case.document for case in chunk.values()]).charge.numpy()
        for (index, case), logits in zip(chunk.items(), rows, strict=True):
            stored, likelier = max(case.charges, key=logits.__getitem__), int(logits.argmax())
            lead = float(logits[likelier] - logits[stored])
            if lead > _SMALLEST_LEAD:
                familiar = (1 + known[stored]) / (1 + known[stored] + _HALF_KNOWN_CASES)
                yield index, stored, likelier, familiar * lead / (familiar * lead + _HALF_STRENGTH_LEAD)
