"""Training and prediction speed, each beside its baseline in the same run. Run it on a quiet machine.

python -m benchmarks.model_speed CASES
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

import numpy as np
import torch
from django.db.models import Max, Min

from benchmarks import home  # isort: split

from annotation.cases.models import CaseState, Split
from annotation.formats.records import CaseRecord
from annotation.predictions.services import live_predictor
from predictor.bundle import STARTER_PATH
from predictor.documents import Document
from predictor.model import Model
from predictor.recipes import chosen_recipe
from predictor.schema import Fact
from predictor.settings import NetworkSettings
from predictor.training.checkpoints import Checkpoint
from predictor.training.corpus import Case, Corpus, open_corpus
from predictor.training.loop import train_network
from predictor.training.progress import Event, Progress
from predictor.training.snapshot import Snapshot
from predictor.training.spool import Spool
from worker.models import Job
from worker.training.snapshot import write_snapshot
from worker.versions.services import promote, stored_version

_SETTLING_SECONDS = 8  # while the backend builds its kernels
_TRAINING_SECONDS = 15
_ENCODED_CASES = 160
_GRIDS = {"ceen": (15, 100), "dpcnn": (1, 512)}  # the papers' sentences and words for every case


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _on_grid(case: Case, rows: int, words: int) -> Case:
    """Repeated words stand for padding, which costs the same."""
    clauses = [list(islice(cycle(case.document.words), words))] * rows
    document = Document(clauses, [(0, 1)] * rows, [False] * rows, case.document.features)
    return replace(case, document=document, evidence=np.zeros((rows, 4), dtype=np.float32))


class _EnoughError(Exception):
    pass


def _training_rate(name: str, model: Model, corpus: Corpus, settings: NetworkSettings) -> float:
    """Cases a second, by the training loop's own progress, once it has run for a few seconds."""
    marks: list[tuple[float, float]] = []

    def note(event: Event) -> None:
        if event["event"] == "progress":
            marks.append((time.perf_counter(), event["fraction"]))
            if marks[-1][0] - marks[0][0] > _SETTLING_SECONDS + _TRAINING_SECONDS:
                raise _EnoughError

    with suppress(_EnoughError):
        train_network(
            name, model.new_member(name), corpus, settings, 0, Progress(note, {name: 1}), Checkpoint(None, "")
        )
    start, first = next(mark for mark in marks if mark[0] - marks[0][0] > _SETTLING_SECONDS)
    end, last = marks[-1]
    return (last - first) * settings.epochs * len(corpus.train) / (end - start)


def training(name: str, changes: Sequence[str]) -> None:
    recipe = chosen_recipe(name, 3, ["text.segmenter=jieba", "ceen.warm_up_epochs=0", *changes])
    progress = Progress(lambda event: None, {"preparing": 1})
    with open_corpus(Snapshot(home.FOLDER), recipe, 0, None, progress) as corpus, TemporaryFile() as file:
        model, settings = Model(recipe, corpus.labels, corpus.vocabulary), getattr(recipe, name)
        grid: Spool[Case] = Spool(file)
        for case in corpus.train:
            grid.append(_on_grid(case, *_GRIDS[name]))
        ours = _training_rate(name, model, replace(corpus, valid=[]), settings)
        padded = replace(settings, mixed_precision=False, max_tokens=10_000, word_dropout=0)
        baseline = _training_rate(name, model, replace(corpus, train=grid, valid=[]), padded)
    print(f"{name} trains {ours:.0f} cases/s, and {baseline:.0f} padded in float32: {ours / baseline:.1f} times.")


def _worker_seconds() -> float:
    """How long a real worker takes over the waiting jobs, with loading the model and starting its processes."""
    with subprocess.Popen([sys.executable, "-m", "legalai", "worker", "--queue", "predict"]) as worker:
        while Job.objects.filter(finished_at=None).exists() and worker.poll() is None:
            time.sleep(0.5)
        worker.terminate()
    if CaseState.objects.filter(prediction=None).exists():
        raise SystemExit("The worker left cases without a prediction.")
    times = Job.objects.aggregate(start=Min("started_at"), end=Max("finished_at"))
    return float((times["end"] - times["start"]).total_seconds())


def prediction(records: Sequence[CaseRecord]) -> None:
    from transformers import AutoModel, AutoTokenizer

    version = stored_version(STARTER_PATH)
    version.save()
    promote(version=version, user=None)
    ours = CaseState.objects.count() / _worker_seconds()
    predictor = live_predictor()

    name = chosen_recipe("ceen-bert").ceen.encoder
    tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=torch.bfloat16)
    texts = sorted((record.fact for record in records[:: len(records) // _ENCODED_CASES]), key=len)

    @torch.inference_mode()
    def encode() -> None:
        for start in range(0, len(texts), 8):
            bert(**tokenizer(texts[start : start + 8], padding=True, truncation=True, return_tensors="pt"))

    baseline = len(texts) / _seconds(encode)
    print(f"Text to stored prediction: {ours:.0f} cases/s. BERT encodes {baseline:.1f}: {ours / baseline:.1f} times.")
    warm = median(_seconds(partial(predictor.predict, [Fact(text)])) for text in texts)
    command = [sys.executable, "-m", "legalai", "predict", "--text", texts[len(texts) // 2]]
    cold = median(_seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(3))
    print(f"One case, warm: {1000 * warm:.0f} ms. `predict --text` from a cold start: {cold:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="for the training rows")
    arguments = parser.parse_args()
    records = home.read_records([arguments.cases])
    home.store(records, Split.TRAIN)
    write_snapshot(home.FOLDER, lambda: None)
    print(f"{len(records):,} cases, {os.cpu_count()} cores.")
    for name in _GRIDS:
        training(name, arguments.set)
    prediction(records)


if __name__ == "__main__":
    main()
