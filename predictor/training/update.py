"""A quick update: an existing bundle learns a snapshot's reviews and new cases, with or without its old ones."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch

from predictor.bundle import check_destination, read_manifest, training_hashes
from predictor.documents import Document, read_documents
from predictor.inference import Predictor
from predictor.label_space import LabelSpace
from predictor.model import Model, best_device
from predictor.schema import Catalog, Example
from predictor.scoring import score
from predictor.training.corpus import as_case, fact_of
from predictor.training.cues import Cues
from predictor.training.growth import grown
from predictor.training.progress import Event, Progress, TrainingError
from predictor.training.snapshot import Entry, Snapshot
from predictor.training.teaching import Lesson, Trust, fit_corrections, tune_highlights

# Past these numbers of cases an update is no longer quick, and a full run learns more.
MOST_LESSONS = {Trust.REVIEWED: 10_000, Trust.IMPORTED: 4_000, Trust.KNOWN: 3_000}
_MOST_SCORED = 1_500


def update(snapshot_path: Path, base_path: Path, bundle: Path, seed: int, emit: Callable[[Event], None]) -> None:
    check_destination(bundle)
    progress = Progress(emit, {"preparing": 2, "highlights": 1, "corrections": 4, "fitting": 1})
    snapshot, base, seen = Snapshot(snapshot_path), Model.load(base_path), training_hashes(base_path)
    taught, held = _choose(snapshot.entries(), seen, set(base.labels.charges), seed)
    trusts = {entry.line: trust for entry, trust in taught}
    wanted = trusts.keys() | {entry.line for entry in held}
    examples = {line: example for line, example in snapshot.examples() if line in wanted}
    documents: dict[int, Document] = {}
    for line, document in zip(
        examples, read_documents(map(fact_of, examples.values()), base.text_options), strict=True
    ):
        documents[line] = document
        progress.report("preparing", len(documents) / len(examples))

    model = _with_new_labels(base, snapshot.catalog, [(examples[line], documents[line]) for line in trusts])
    added = Counter(charge for entry, _ in taught if entry.text_hash not in seen for charge in entry.charges)
    model.decoder.charge_cases += torch.tensor([added[charge] for charge in model.labels.charges])
    model.move_networks(best_device())
    lessons = []
    for line, trust in trusts.items():
        marks = Cues().targets(documents[line], [], examples[line]["evidence"], None)
        lessons.append(Lesson(as_case(documents[line], examples[line], model.labels, marks), trust))
    fresh = [case for case, trust in lessons if trust is not Trust.KNOWN]
    tune_highlights(model, fresh, seed, partial(progress.report, "highlights"))
    model.round_members()
    if lessons:
        fit_corrections(model, lessons, seed, partial(progress.report, "corrections"))

    progress.report("fitting", 0)
    scored = [examples[entry.line] for entry in held]
    predictions = Predictor(model).predict_documents(list(map(fact_of, scored)), [documents[e.line] for e in held])
    before = read_manifest(base_path)
    manifest = {
        "recipe": before["recipe"],
        "seed": seed,
        "snapshot": snapshot.fingerprint,
        "updates": before.get("updates", 0) + 1,
        "cases": {"train": len(lessons), "valid": len(held)},
        "scores": score(zip(scored, predictions, strict=True)),
    }
    model.save(bundle, manifest, seen | {entry.text_hash for entry, _ in taught})
    progress.report("fitting", 1)


def _choose(
    entries: Sequence[Entry], seen: set[str], known_charges: set[str], seed: int
) -> tuple[list[tuple[Entry, Trust]], list[Entry]]:
    """The cases to teach, and those to score on. Nothing is fitted on the valid split, so its reviews teach too."""
    by_trust: dict[Trust, list[Entry]] = {trust: [] for trust in Trust}
    held = []
    for entry in random.Random(seed).sample(entries, len(entries)):
        if not entry.reviewed and entry.split == "valid":
            held.append(entry)
        elif entry.reviewed or not known_charges.issuperset(entry.charges):
            by_trust[Trust.REVIEWED].append(entry)
        else:
            by_trust[Trust.KNOWN if entry.text_hash in seen else Trust.IMPORTED].append(entry)
    if (count := len(by_trust[Trust.REVIEWED])) > MOST_LESSONS[Trust.REVIEWED]:
        raise TrainingError(
            f"{count:,} cases are reviewed or have a new charge, and a quick update takes at most "
            f"{MOST_LESSONS[Trust.REVIEWED]:,}. Start a full run."
        )
    taught = [(entry, trust) for trust, own in by_trust.items() for entry in own[: MOST_LESSONS[trust]]]
    return taught, held[:_MOST_SCORED]


def _with_new_labels(base: Model, catalog: Catalog, taught: Sequence[tuple[Example, Document]]) -> Model:
    charges = [charge for example, _ in taught for charge in example["charges"]]
    articles = [article for example, _ in taught for article in example["articles"]]
    covering = LabelSpace.covering([*base.labels.charges, *charges], [*base.labels.articles, *articles], catalog)
    labels = LabelSpace(list(dict.fromkeys(base.labels.charges + covering.charges)), covering.articles, catalog)
    new = labels.charges[len(base.labels.charges) :]
    # A new charge's kin are the charges that its cases have been taken for.
    kin = torch.zeros(len(new), len(base.labels.charges))
    for row, charge in enumerate(new):
        own = [document for example, document in taught if charge in example["charges"]]
        kin[row] = base.run(own).scores.charge.softmax(dim=1).mean(dim=0)
    return grown(base, labels, kin)
