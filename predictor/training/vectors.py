"""Skip-gram vectors, to start the embedding table from."""

from collections.abc import Iterator

import numpy as np
import torch
from gensim.models import Word2Vec
from torch import Tensor

from predictor.training.corpus import Corpus
from predictor.training.progress import Progress

_WORDS_TO_READ = 10_000_000
_MOST_WORDS = 60_000_000
_MOST_PASSES = 10
_SPREAD = 0.4


class _Sentences:
    def __init__(self, corpus: Corpus, progress: Progress) -> None:
        self.corpus, self.progress = corpus, progress
        total = sum(corpus.lengths)
        self.indices = range(0, len(corpus.train), 1 + total // _MOST_WORDS)
        self.passes = max(1, min(_MOST_PASSES, round(_WORDS_TO_READ / total)))
        self.read = 0

    def __iter__(self) -> Iterator[list[str]]:
        for index in self.indices:
            self.read += 1
            self.progress.report("vectors", self.read / len(self.indices) / (1 + self.passes))
            yield self.corpus.train[index].document.words


def skip_gram(corpus: Corpus, size: int, seed: int, progress: Progress) -> Tensor:
    """A row for each row of the vocabulary. A character starts as the mean of the words that hold it."""
    vocabulary, sentences = corpus.vocabulary, _Sentences(corpus, progress)
    model = Word2Vec(vector_size=size, sg=1, window=6, sample=2e-4, min_count=1, seed=seed, workers=1)  # one: seeded
    keep, discard = 2, 1  # gensim's trim rules
    model.build_vocab(sentences, trim_rule=lambda word, *_: keep if word in vocabulary.word_rows else discard)
    table = np.zeros((len(vocabulary), size), dtype=np.float32)
    if len(model.wv) > 1:
        model.train(sentences, total_examples=model.corpus_count, epochs=sentences.passes)
        vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
        vectors *= _SPREAD / vectors.std()
        holders = np.zeros(len(vocabulary), dtype=np.float32)
        for word, vector in zip(model.wv.index_to_key, vectors, strict=True):
            rows = vocabulary.rows(word)
            table[rows] += vector
            holders[rows] += 1
        table /= np.maximum(holders, 1)[:, None]
        table[1 + len(vocabulary.words) :] *= 0.5
    return torch.from_numpy(table)
