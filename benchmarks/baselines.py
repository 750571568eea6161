"""The SVM, TextCNN and HAN, on the same prepared text as `fusion`. Prints rows for the table of recipes.

python -m benchmarks.baselines svm textcnn han --train FILE... --valid FILE --test FILE
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from benchmarks import home, recipes  # isort: split

from predictor.documents import Document, read_documents, text_options
from predictor.label_space import LabelSpace
from predictor.labels import TERM_CLASS_COUNT
from predictor.model import run_member
from predictor.networks.clause_encoder import LstmClauseEncoder, WordReader
from predictor.networks.heads import JudgmentHeads, stacked_features
from predictor.networks.layers import WordVectors, length_mask, padded, rounded_up
from predictor.networks.outputs import EXCLUDED, Outputs
from predictor.recipes import RECIPES
from predictor.scoring import score
from predictor.settings import CeenSettings, NetworkSettings
from predictor.training.checkpoints import Checkpoint
from predictor.training.corpus import Corpus, fact_of, open_corpus
from predictor.training.loop import train_network
from predictor.training.progress import Progress
from predictor.training.snapshot import Snapshot
from predictor.training.vectors import skip_gram
from worker.training.snapshot import write_snapshot

_RECIPE = replace(RECIPES["fusion"], members=("dpcnn",))
# LegalAI's optimiser and word vectors, but none of its additions to the heads.
_PLAIN = NetworkSettings(epochs=6, label_features=False, term_features=False, ordinal_term=False, multi_label=False)


class TextCnn(nn.Module):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self.words = WordVectors(corpus.vocabulary, _RECIPE.words.size)
        self.windows = nn.ModuleList(
            nn.Conv1d(_RECIPE.words.size, 128, 2 * side + 1, padding=side) for side in range(3)
        )
        self.heads = JudgmentHeads(3 * 128, corpus.labels, _PLAIN)

    def forward(self, documents: Sequence[Document]) -> Any:
        vectors, sequence, lengths = self.words([document.words for document in documents])
        width = rounded_up(int(lengths.max()))
        indices = padded(sequence, lengths, width)
        mask = length_mask(lengths, width)[:, None]
        words = nn.functional.embedding(indices, vectors).transpose(1, 2) * mask
        pooled = [window(words).masked_fill(~mask, EXCLUDED).amax(dim=2).relu() for window in self.windows]
        return self.heads(torch.cat(pooled, dim=1), stacked_features(documents, vectors.device))


class Han(nn.Module):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self.encoder = LstmClauseEncoder(corpus.vocabulary, _RECIPE.words.size, CeenSettings(elements=("behavior",)))
        self.reader = WordReader(self.encoder.size, 256, 1, 64)
        self.heads = JudgmentHeads(256, corpus.labels, _PLAIN)

    def forward(self, documents: Sequence[Document]) -> Any:
        clauses = self.encoder(documents)[0][:, 0]
        counts = [len(document.clauses) for document in documents]
        fact, _ = self.reader(nn.utils.rnn.pad_sequence(list(clauses.split(counts))), torch.tensor(counts))
        return self.heads(fact[:, 0], stacked_features(documents, clauses.device))


def _network(name: str, corpus: Corpus, documents: Sequence[Document], progress: Progress) -> Outputs:
    torch.manual_seed(0)
    network = TextCnn(corpus) if name == "textcnn" else Han(corpus)
    words = next(module for module in network.modules() if isinstance(module, WordVectors))
    words.table.data.copy_(skip_gram(corpus, _RECIPE.words.size, 0, progress))
    train_network("network", network, corpus, _PLAIN, 0, progress, Checkpoint(None, name))
    return run_member(network, documents)[0]


def _svm(corpus: Corpus, documents: Sequence[Document]) -> Outputs:
    cases = list(corpus.train)
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    inputs = grams.fit_transform("".join(case.document.words) for case in cases)
    tested = grams.transform("".join(document.words) for document in documents)

    def margins(gold: list[list[int]], count: int) -> Tensor:
        known = [row for row, labels in enumerate(gold) if labels]
        found, labelled = np.full((len(documents), count), -9.0), inputs[known]
        for label in {label for labels in gold for label in labels}:
            svm = LinearSVC(dual=True, tol=0.05, random_state=0).fit(labelled, [label in gold[row] for row in known])
            found[:, label] = svm.decision_function(tested)
        return torch.from_numpy(found)

    return Outputs(
        margins([case.charges for case in cases], len(corpus.labels.charges)),
        margins([case.articles for case in cases], len(corpus.labels.articles)),
        margins([[case.term] * (case.term >= 0) for case in cases], TERM_CLASS_COUNT),
    )


def _first_choices(outputs: Outputs, labels: LabelSpace) -> list[Any]:
    def only(names: list[str], logits: Tensor) -> list[dict[str, Any]]:
        return [{"label": names[int(logits.argmax())], "probability": 1.0, "chosen": True}]

    return [
        {
            "charges": only(labels.charges, charge),
            "articles": only(labels.articles, article),
            "term": {"class": int(term.argmax()), "months": 0},
        }
        for charge, article, term in zip(outputs.charge, outputs.article, outputs.term, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baselines", nargs="+", choices=["svm", "textcnn", "han"])
    recipes.add_data_arguments(parser)
    arguments = parser.parse_args()
    examples = recipes.store_data(arguments)
    write_snapshot(home.FOLDER, lambda: None)
    snapshot = Snapshot(home.FOLDER)
    documents = list(read_documents(map(fact_of, examples), text_options(_RECIPE.text, snapshot.catalog)))
    progress = Progress(lambda event: None, {"preparing": 1, "vectors": 1, "network": 1})
    print(recipes.HEADER)
    with open_corpus(snapshot, _RECIPE, 0, None, progress) as corpus:
        for name in arguments.baselines:
            start = time.process_time()
            outputs = _svm(corpus, documents) if name == "svm" else _network(name, corpus, documents, progress)
            scores = score(zip(examples, _first_choices(outputs, corpus.labels), strict=True))
            print(recipes.row(name, scores, (time.process_time() - start) / 60), flush=True)


if __name__ == "__main__":
    main()
