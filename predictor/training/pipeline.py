"""A whole run: prepare the text, train each member, fit the decoder, score, and write the bundle."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from predictor.bundle import check_destination, read_manifest, training_hashes
from predictor.inference import Predictor
from predictor.model import Model, best_device
from predictor.networks.layers import WordVectors
from predictor.networks.ngrams import Ngrams
from predictor.networks.transformer_encoder import TransformerClauseEncoder, fetch_encoder
from predictor.scoring import score
from predictor.settings import Recipe
from predictor.training import processes
from predictor.training.checkpoints import Checkpoint
from predictor.training.corpus import Corpus, fact_of, open_corpus
from predictor.training.fitting import fit_decoder, fit_months
from predictor.training.linear import train_ngrams
from predictor.training.loop import epoch_event, train_network
from predictor.training.progress import Event, Progress
from predictor.training.snapshot import Snapshot
from predictor.training.vectors import skip_gram
from predictor.vocabulary import is_placeholder


@dataclass(frozen=True)
class Run:
    snapshot: Path
    bundle: Path
    name: str
    recipe: Recipe
    seed: int = 0
    cache: Path | None = None
    checkpoints: Path | None = None
    teacher: Path | None = None


def train(run: Run, emit: Callable[[Event], None]) -> None:
    check_destination(run.bundle)
    teacher = read_manifest(run.teacher) if run.teacher else None
    if run.cache:
        run.cache.mkdir(parents=True, exist_ok=True)
    recipe, snapshot = run.recipe, Snapshot(run.snapshot)
    costs = {"ceen": 2.0 * recipe.ceen.epochs, "dpcnn": 1.0 * recipe.dpcnn.epochs, "ngrams": 1.5}
    steps = {"preparing": 2, "vectors": 1, **{name: costs[name] for name in recipe.members}, "fitting": 0.3}
    progress = Progress((lambda event: None) if processes.rank() else emit, steps)
    with processes.joined(), open_corpus(snapshot, recipe, run.seed, run.cache, progress, run.teacher) as corpus:
        model = _trained_members(corpus, run, (snapshot.fingerprint, teacher), progress)
        if processes.rank():
            return
        progress.report("fitting", 0)
        manifest = {
            "recipe": run.name,
            "seed": run.seed,
            "snapshot": snapshot.fingerprint,
            "cases": {"train": len(corpus.train), "valid": len(corpus.valid)},
            "scores": _fit(model, corpus),
        }
        # What the teacher saw has reached the student, and is no fair test of it either.
        model.save(run.bundle, manifest, corpus.hashes | (training_hashes(run.teacher) if run.teacher else set()))
    progress.report("fitting", 1)


def _trained_members(corpus: Corpus, run: Run, sources: object, progress: Progress) -> Model:
    """Only the first process prepares starting weights; DDP hands them to the others."""
    recipe = run.recipe
    inputs = (sources, run.seed, recipe.text, recipe.data, recipe.words, corpus.vocabulary)
    encoder, pretrained, table = None, None, None
    if recipe.ceen.encoder and "ceen" in recipe.members:
        torch.manual_seed(run.seed)
        encoder, pretrained = fetch_encoder(recipe.ceen.encoder, list(filter(is_placeholder, corpus.vocabulary.words)))
    model = Model(recipe, corpus.labels, corpus.vocabulary, encoder)
    reads_words = any(isinstance(module, WordVectors) for module in model.modules())
    if recipe.words.skip_gram and reads_words and not processes.rank():
        checkpoint = Checkpoint(run.checkpoints, "vectors", *inputs)
        if (table := checkpoint.load()) is None:
            checkpoint.save(table := skip_gram(corpus, recipe.words.size, run.seed, progress))
    for name in recipe.members:
        settings = getattr(recipe, name)
        checkpoint = Checkpoint(run.checkpoints, name, *inputs, settings)
        torch.manual_seed(run.seed)
        member = model.members[name] = model.new_member(name)
        if not isinstance(member, Ngrams):
            for module in member.modules():
                if isinstance(module, WordVectors) and table is not None:
                    module.table.data.copy_(table)
                elif isinstance(module, TransformerClauseEncoder):
                    module.transformer.load_state_dict(pretrained)
            train_network(name, member.to(best_device()), corpus, settings, run.seed, progress, checkpoint)
        elif saved := checkpoint.load():
            member.load_state_dict(saved)
        elif not processes.rank():
            everything, report = range(len(corpus.train)), partial(progress.report, name)
            loss = train_ngrams(member, corpus.train, everything, corpus.labels, settings, run.seed, report)
            checkpoint.save(member.state_dict())
            progress.emit(epoch_event(name, 1, loss, member, corpus.valid))
    return model


def _fit(model: Model, corpus: Corpus) -> dict[str, Any]:
    """Returns the valid scores."""
    model.eval().round_members()
    decoder = model.decoder
    fit_months(decoder, corpus.months)
    decoder.charge_cases.copy_(torch.tensor([corpus.charge_cases[charge] for charge in corpus.labels.charges]))
    documents = [case.document for case in corpus.valid]
    reading = model.run(documents) if documents else None
    if reading:
        fit_decoder(decoder, reading.members, corpus.valid)
    if not decoder.settings.thresholds:
        decoder.charge_calibration.threshold.fill_(1)
        decoder.article_calibration.threshold.fill_(1)
    if not reading:
        return score([])
    with torch.no_grad():
        fitted = reading._replace(scores=decoder.fuse(reading.members))
    facts = [fact_of(example) for example in corpus.valid_examples]
    predictions = Predictor(model).predictions_from(facts, documents, fitted)
    return score(zip(corpus.valid_examples, predictions, strict=True))
