"""Reads a snapshot folder, and decides which of its cases train and which are held out for fitting."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from predictor.bundle import text_hash
from predictor.schema import Catalog, Example
from predictor.settings import DataSettings
from predictor.training.progress import TrainingError

FEWEST_VALID = 50
MOST_VALID = 10_000
_LEARNING_SPLITS = ("train", "valid")


class Entry(NamedTuple):
    """What choosing needs to know of a case."""

    line: int
    split: str
    text_hash: str
    reviewed: bool
    charges: tuple[str, ...]
    articles: tuple[str, ...]


class Snapshot:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.catalog: Catalog = json.loads((path / "catalog.json").read_bytes())
        except (OSError, ValueError) as error:
            raise TrainingError(f"The snapshot's catalog.json cannot be read: {error}") from error
        if not isinstance(self.catalog, dict) or Catalog.__required_keys__ - self.catalog.keys():
            raise TrainingError("The snapshot's catalog.json lacks its charges, articles or element classes.")

    def examples(self, splits: Collection[str] = _LEARNING_SPLITS) -> Iterator[tuple[int, Example]]:
        """The labelled cases, by line."""
        with (self.path / "cases.jsonl").open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    example: Example = json.loads(line)
                    if missing := Example.__required_keys__ - set(example):
                        raise ValueError(f"it lacks {', '.join(sorted(missing))}")
                except (ValueError, TypeError) as error:
                    raise TrainingError(
                        f"Line {number} of the snapshot's cases.jsonl is not a case: {error}"
                    ) from error
                labelled = example["charges"] or example["articles"] or example["evidence"]
                if example["split"] in splits and (labelled or example["months"] is not None):
                    yield number, example

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name in ("catalog.json", "cases.jsonl"):
            with (self.path / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def entries(self, splits: Collection[str] = _LEARNING_SPLITS) -> list[Entry]:
        return [
            Entry(
                n, e["split"], text_hash(e["text"]), e["source"] == "review", tuple(e["charges"]), tuple(e["articles"])
            )
            for n, e in self.examples(splits)
        ]

    def choose(self, settings: DataSettings, seed: int) -> tuple[list[Entry], list[Entry]]:
        """The cases to train on, and those to fit on."""
        entries = apply_filters(self.entries(), settings)
        train = [entry for entry in entries if entry.split == "train"]
        valid = [entry for entry in entries if entry.split == "valid"]
        if not any(entry.charges or entry.articles for entry in train):
            raise TrainingError("There is nothing to train on: no case in the train split has a charge or an article.")
        shuffler = random.Random(seed)
        if 0 < settings.sample < len(train):
            train = shuffler.sample(train, settings.sample)
        if len(valid) < FEWEST_VALID:
            held = _hold_out(train)
            valid += [entry for entry in train if entry.text_hash in held]
            train = [entry for entry in train if entry.text_hash not in held]
        return train, shuffler.sample(valid, MOST_VALID) if len(valid) > MOST_VALID else valid


def apply_filters(entries: list[Entry], settings: DataSettings) -> list[Entry]:
    if settings.single_label:
        entries = [entry for entry in entries if len(entry.charges) == len(entry.articles) == 1]
    counted = [entry for entry in entries if entry.split == "train"]
    charges = Counter(charge for entry in counted for charge in entry.charges)
    articles = Counter(article for entry in counted for article in entry.articles)
    if settings.top_articles:
        common = {article for article, _ in articles.most_common(settings.top_articles)}
        entries = [entry for entry in entries if entry.articles and common.issuperset(entry.articles)]
    least = settings.min_label_cases
    return [
        entry
        for entry in entries
        if all(charges[c] >= least for c in entry.charges) and all(articles[a] >= least for a in entry.articles)
    ]


def _hold_out(train: list[Entry]) -> set[str]:
    """Up to a tenth of the texts. A correction is there to be learnt, and a rare label needs every case it has."""
    left = Counter(label for entry in train for label in (*entry.charges, *entry.articles))
    by_text: dict[str, list[Entry]] = {}
    for entry in train:
        by_text.setdefault(entry.text_hash, []).append(entry)
    only_reviews = all(entry.reviewed for entry in train)
    wanted = min(len(by_text) // 10, MOST_VALID) if len(by_text) >= FEWEST_VALID else 0
    held: set[str] = set()
    for text, entries in sorted(by_text.items()):
        labels = [label for entry in entries for label in (*entry.charges, *entry.articles)]
        spare = only_reviews or not any(entry.reviewed for entry in entries)
        if len(held) < wanted and spare and labels and all(left[label] > 5 for label in labels):
            held.add(text)
            left.subtract(labels)
    return held
