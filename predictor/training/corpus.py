"""A snapshot's cases, prepared once and kept on disk with their targets."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import repeat, tee
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from predictor.documents import Document, read_documents, text_options
from predictor.label_space import LabelSpace
from predictor.labels import ELEMENTS, term_class
from predictor.schema import Catalog, Example, Fact
from predictor.settings import Recipe
from predictor.training.cues import Cues
from predictor.training.distillation import Opinion, opinions
from predictor.training.progress import Progress, TrainingError
from predictor.training.snapshot import Entry, Snapshot
from predictor.training.spool import Spool
from predictor.vocabulary import Vocabulary, catalog_wording

_CASES_PER_WORKER = 5_000


@dataclass(frozen=True, slots=True)
class Case:
    """A document with its targets as indices. An empty list, or a term of -1, is not labelled."""

    document: Document
    charges: list[int]
    articles: list[int]
    term: int
    classes: dict[str, list[int]]
    evidence: NDArray[np.float32]  # as `Cues.targets` gives it
    opinion: Opinion | None = None  # the teacher's


@dataclass(frozen=True)
class Corpus:
    labels: LabelSpace
    vocabulary: Vocabulary
    train: Spool[Case]
    lengths: list[int]
    valid: list[Case]
    valid_examples: list[Example]
    months: Counter[int]
    charge_cases: Counter[str]
    hashes: set[str]


def fact_of(example: Example) -> Fact:
    return Fact(example["text"], example["defendant"])


def as_case(document: Document, example: Example, labels: LabelSpace, evidence: NDArray[np.float32]) -> Case:
    charges, articles, months = example["charges"], example["articles"], example["months"]
    articles = articles or [article for charge in charges for article in labels.articles_of(charge)[:1]]
    return Case(
        document,
        sorted({labels.charge_index[charge] for charge in charges if charge in labels.charge_index}),
        sorted({labels.article_index[article] for article in articles if article in labels.article_index}),
        -1 if months is None else term_class(months),
        {element: labels.classes_of(element, charges, articles) for element in ELEMENTS},
        evidence,
    )


@contextmanager
def open_corpus(
    snapshot: Snapshot, recipe: Recipe, seed: int, cache: Path | None, progress: Progress, teacher: Path | None = None
) -> Iterator[Corpus]:
    progress.report("preparing", 0)
    train, valid = snapshot.choose(recipe.data, seed)
    implied = _charges_by_article(train, snapshot.catalog)
    labels = LabelSpace.covering(
        [c for e in train for c in e.charges or [c for article in e.articles for c in implied.get(article, [])]],
        [article for entry in train for article in entry.articles],
        snapshot.catalog,
    )
    train_lines = {entry.line for entry in train}
    lines = train_lines | {entry.line for entry in valid}
    ahead, behind = tee(pair for pair in snapshot.examples() if pair[0] in lines)
    documents = read_documents(
        (fact_of(example) for _, example in ahead),
        text_options(recipe.text, snapshot.catalog),
        cache_dir=cache,
        workers=min(torch.get_num_threads(), 1 + len(lines) // _CASES_PER_WORKER)
        if recipe.text.segmenter == "thulac"
        else 1,
    )
    cues = Cues()
    months: Counter[int] = Counter()
    held: list[tuple[Document, Example]] = []
    with tempfile.TemporaryFile(dir=cache) as first_file, tempfile.TemporaryFile(dir=cache) as second_file:
        read: Spool[tuple[Document, Example]] = Spool(first_file)
        for done, (document, (line, example)) in enumerate(zip(documents, behind, strict=True)):
            progress.report("preparing", 0.85 * done / len(lines))
            if document.length < recipe.data.min_words:
                continue
            if line not in train_lines:
                held.append((document, example))
                continue
            if not example["charges"] and all(len(implied.get(a, [])) == 1 for a in example["articles"]):
                example["charges"] = [implied[article][0] for article in example["articles"]]
            cues.count(document, example["charges"], list(example["evidence"]))
            months.update([] if example["months"] is None else [example["months"]])
            read.append((document, example))
        if not len(read):
            raise TrainingError(f"There is nothing to train on: no case has {recipe.data.min_words} words.")

        weak = labels if "ceen" in recipe.members and recipe.ceen.weak_evidence else None
        cases: Spool[Case] = Spool(second_file)
        lengths = []
        facts = (fact_of(example) for _, example in read)
        taught = opinions(teacher, facts, labels, cache) if teacher else repeat(None)
        for (document, example), opinion in zip(read, taught, strict=False):
            progress.report("preparing", 0.85 + 0.15 * len(cases) / len(read))
            evidence = cues.targets(document, example["charges"], example["evidence"], weak)
            cases.append(replace(as_case(document, example, labels, evidence), opinion=opinion))
            lengths.append(document.length)
        first_file.truncate(0)
        yield Corpus(
            labels,
            Vocabulary.from_counts(cues.cases_by_word, cues.cases, recipe.words, catalog_wording(snapshot.catalog)),
            cases,
            lengths,
            [as_case(d, example, labels, cues.targets(d, [], example["evidence"], None)) for d, example in held],
            [example for _, example in held],
            months,
            Counter(charge for entry in train for charge in entry.charges),
            {entry.text_hash for entry in (*train, *valid)},
        )


def _charges_by_article(train: Sequence[Entry], catalog: Catalog) -> dict[str, list[str]]:
    """The charges that an article alone may mean: those seen in training, else all of its own."""
    seen = {charge for entry in train for charge in entry.charges}
    charges: dict[str, list[str]] = {}
    for charge, entry in catalog["charges"].items():
        for article in entry["articles"][:1]:
            charges.setdefault(article, []).append(charge)
    return {article: [c for c in own if c in seen] or own for article, own in charges.items()}
