"""The one path from text to prediction."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

import torch
from torch import Tensor

from predictor.decoding import Calibration
from predictor.documents import Document, read_documents
from predictor.label_space import LISTED_LABELS
from predictor.labels import ELEMENTS
from predictor.model import Model, Reading, best_device
from predictor.networks.outputs import Selection
from predictor.notices import notices
from predictor.parallel import map_in_processes, process_count
from predictor.priority import teaching_priorities
from predictor.schema import ElementPrediction, Evidence, Fact, Prediction, ScoredLabel, TermPrediction
from predictor.text.quantities import find_quantities

_CHUNK = 256
_CHUNKS_WORTH_PROCESSES = 8  # starting them takes about as long as predicting three
_DIGITS = 4


class Predictor:
    """Holds no state between calls, so threads may share one."""

    def __init__(self, model: Model, path: Path | None = None) -> None:
        """From `path`, other processes can load the same model."""
        self.model, self.path = model.eval(), path

    @classmethod
    def load(cls, path: Path | str) -> "Predictor":
        model = Model.load(Path(path))
        model.move_networks(best_device())
        return cls(model, Path(path))

    def predict(self, facts: Iterable[Fact]) -> list[Prediction]:
        return [prediction for chunk in _chunks(facts) for prediction, _ in self.predict_chunk(chunk)]

    def predict_many(self, facts: Iterable[Fact]) -> Generator[tuple[Prediction, float], None, None]:
        """As `predict_chunk`, for any number of facts. Thousands are shared among processes."""
        remaining = _chunks(facts)
        first = list(islice(remaining, _CHUNKS_WORTH_PROCESSES))
        if self.path and len(first) == _CHUNKS_WORTH_PROCESSES and process_count() > 1:
            results = map_in_processes(partial(_predict_from, self.path), chain(first, remaining))
        else:
            results = (self.predict_chunk(chunk) for chunk in chain(first, remaining))
        with closing(results):
            yield from chain.from_iterable(results)

    def predict_chunk(self, facts: Sequence[Fact]) -> list[tuple[Prediction, float]]:
        """Each prediction with its priority in the review queue."""
        documents = list(read_documents(facts, self.model.text_options))
        reading = self.model.run(documents)
        priorities = teaching_priorities(reading.scores.charge, reading.members, self.model.decoder.charge_cases)
        return list(zip(self.predictions_from(facts, documents, reading), priorities, strict=True))

    def predict_documents(self, facts: Sequence[Fact], documents: Sequence[Document]) -> list[Prediction]:
        return self.predictions_from(facts, documents, self.model.run(documents)) if documents else []

    @torch.no_grad()
    def predictions_from(
        self, facts: Sequence[Fact], documents: Sequence[Document], reading: Reading
    ) -> list[Prediction]:
        labels, decoder = self.model.labels, self.model.decoder
        members, selections, scores = reading
        charges = self._ranked(scores.charge, decoder.charge_calibration, labels.charges)
        articles = self._ranked(scores.article, decoder.article_calibration, labels.articles)
        classes = {element: decoder.element_chances(element, scores, members).max(dim=1) for element in ELEMENTS}
        predictions = []
        for case, (fact, document) in enumerate(zip(facts, documents, strict=True)):
            if decoder.settings.joint:
                self._follow_charges(articles[case], charges[case])
            term = self._term(scores.term[case])
            elements = {
                element: ElementPrediction(
                    label=labels.classes[element][int(best.indices[case])],
                    probability=round(float(best.values[case]), _DIGITS),
                    evidence=_evidence(element, document, selections[case]) if selections else [],
                )
                for element, best in classes.items()
            }
            chosen = [entry["label"] for entry in charges[case] if entry["chosen"]]
            months = term["months"] if decoder.knows_term else None
            predictions.append(
                Prediction(
                    text=fact.text,
                    defendant=fact.defendant,
                    articles=_listed(articles[case]),
                    charges=_listed(charges[case]),
                    term=term,
                    elements=elements,
                    quantities=find_quantities(fact.text),
                    warnings=notices(fact.text, chosen, months, labels.catalog),
                )
            )
        return predictions

    @staticmethod
    def _ranked(scores: Tensor, calibration: Calibration, names: Sequence[str]) -> list[list[ScoredLabel]]:
        """Each case's labels, best first. The best is always chosen."""
        order = scores.argsort(dim=1, descending=True, stable=True)[:, : 4 * LISTED_LABELS]
        chances = calibration(scores).sigmoid().gather(1, order)
        threshold = float(calibration.threshold)
        return [
            [
                ScoredLabel(label=names[index], probability=round(p, _DIGITS), chosen=rank == 0 or p > threshold)
                for rank, (index, p) in enumerate(zip(indices, row, strict=True))
            ]
            for indices, row in zip(order.tolist(), chances.tolist(), strict=True)
        ]

    def _follow_charges(self, articles: list[ScoredLabel], charges: list[ScoredLabel]) -> None:
        """Choose the best article of each chosen charge, and none that belongs to no chosen charge."""
        own_articles = [set(self.model.labels.articles_of(entry["label"])) for entry in charges if entry["chosen"]]
        if not all(own_articles):
            return
        # A heading spans several articles, and a charge chosen under it tells which is meant.
        allowed = [own for own in own_articles if not any(other < own for other in own_articles)]
        needed = {next((entry["label"] for entry in articles if entry["label"] in own), None) for own in allowed}
        for entry in articles:
            label = entry["label"]
            entry["chosen"] = label in needed or (entry["chosen"] and any(label in own for own in allowed))

    def _term(self, scores: Tensor) -> TermPrediction:
        best = int(scores.argmax())
        return {
            "class": best,
            "months": int(self.model.decoder.typical_months[best]),
            "probabilities": [round(p, _DIGITS) for p in scores.softmax(dim=0).tolist()],
        }


def _chunks(facts: Iterable[Fact]) -> Iterator[list[Fact]]:
    remaining = iter(facts)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk


_loaded = cache(Predictor.load)


def _predict_from(path: Path, facts: Sequence[Fact]) -> list[tuple[Prediction, float]]:
    return _loaded(path).predict_chunk(facts)


def _listed(ranked: list[ScoredLabel]) -> list[ScoredLabel]:
    return [entry for rank, entry in enumerate(ranked) if rank < LISTED_LABELS or entry["chosen"]]


def _evidence(element: str, document: Document, selection: Selection) -> list[Evidence]:
    if element not in selection.elements:
        return []
    agent = selection.elements.index(element)
    logits = selection.logits[:, agent]
    read = sorted(selection.actions[:, agent].nonzero()[:, 0].tolist(), key=lambda clause: -float(logits[clause]))
    return [
        Evidence(start=start, end=end, score=round(float(logits[clause].sigmoid()), _DIGITS))
        for clause in read
        for start, end in [document.spans[clause]]
        if start < end
    ]
