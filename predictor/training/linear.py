"""Trains the n-gram member: a linear SVM for each charge, and a ridge regression for the term."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from predictor.networks.ngrams import PRIVATE_USE, Ngrams, count_grams, gram_text
from predictor.sentencing import FEATURE_COUNT
from predictor.settings import NgramSettings
from predictor.training.corpus import Corpus
from predictor.training.progress import Progress
from predictor.vocabulary import catalog_wording, is_public

# Margins times this are on about the scale of the networks' logits.
_LOGITS_PER_MARGIN = 6.0
_FEATURE_SCALE = 0.2


def train_ngrams(member: Ngrams, corpus: Corpus, settings: NgramSettings, seed: int, progress: Progress) -> float:
    """Returns the mean squared hinge loss on the training cases."""
    count = len(corpus.train)
    indices = sorted(random.Random(seed).sample(range(count), min(count, settings.max_cases)))
    _choose_grams(member, corpus, indices, settings, progress)
    rows, charges, terms, features = [], [], [], []
    for case in (corpus.train[index] for index in indices):
        progress.report("ngrams", 0.1 + 0.05 * len(rows) / len(indices))
        rows.append(member.weigh(case.document))
        charges.append(case.charges)
        terms.append(case.term)
        features.append(case.document.features)
    starts = np.cumsum([0, *(len(grams) for grams, _ in rows)]).astype(np.int32)
    grams, values = (np.concatenate(part) for part in zip(*rows, strict=True))
    matrix = sparse.csr_matrix(
        (values.astype(np.float64), grams.astype(np.int32), starts), shape=(len(rows), len(member.keys))
    )

    weights = np.zeros((len(member.keys), len(corpus.labels.charges)), dtype=np.float32)
    bias = np.zeros(weights.shape[1], dtype=np.float32)
    known = [row for row, gold in enumerate(charges) if gold]
    inputs, loss = matrix[known], 0.0
    for charge in range(len(bias)):
        progress.report("ngrams", 0.15 + 0.8 * charge / len(bias))
        applies = np.array([charge in charges[row] for row in known], dtype=bool)
        weights[:, charge], bias[charge] = _one_against_rest(inputs, applies, settings, seed)
        margins = (inputs @ weights[:, charge] + bias[charge]) * np.where(applies, 1, -1)
        loss += float((np.maximum(1 - margins, 0) ** 2).sum()) / len(rows)
    _keep_largest(member, weights, settings.max_weights)
    member.bias = torch.from_numpy(bias * _LOGITS_PER_MARGIN)
    member.term_weights = torch.from_numpy(_term_regression(matrix, np.stack(features), np.array(terms)))
    return loss


def _choose_grams(
    member: Ngrams, corpus: Corpus, indices: Sequence[int], settings: NgramSettings, progress: Progress
) -> None:
    cases: Counter[int] = Counter()
    for done, index in enumerate(indices):
        progress.report("ngrams", 0.1 * done / len(indices))
        cases.update(count_grams(corpus.train[index].document.clauses, settings.longest)[0].tolist())
    least = min(settings.min_cases, 1 + len(indices) // 100)
    wording = catalog_wording(corpus.labels.catalog)

    def public(key: int) -> bool:
        text = "".join(" " if ord(character) >= PRIVATE_USE else character for character in gram_text(key))
        return all(is_public(part, wording) for part in text.split())

    common = [key for key, count in cases.most_common() if count >= least and public(key)]
    # The key 0 is no gram; it keeps the table from being empty.
    keys = [0, *sorted(common[: settings.max_grams])]
    member.keys = torch.tensor(keys)
    member.rarity = (
        (1 + torch.log((1 + len(indices)) / (1 + torch.tensor([cases[key] for key in keys])))).half().float()
    )


def _one_against_rest(
    inputs: sparse.csr_matrix, applies: NDArray[np.bool_], settings: NgramSettings, seed: int
) -> tuple[NDArray[np.float64], float]:
    if applies.all() or not applies.any():
        return np.zeros(inputs.shape[1]), 1.0 if applies.any() else -1.5
    svm = LinearSVC(C=settings.cost, dual=True, tol=0.05, random_state=seed).fit(inputs, applies)
    return svm.coef_[0], float(svm.intercept_[0])


def _keep_largest(member: Ngrams, weights: NDArray[np.float32], most: int) -> None:
    sizes = np.abs(weights)
    step = np.maximum(sizes.max(axis=0), 1e-3) / 127
    floor = np.partition(sizes, -most, axis=None)[-most] if sizes.size > most else 0
    kept = sparse.csr_matrix(np.where(sizes > floor, np.rint(weights / step), 0).astype(np.int8))
    member.row_starts = torch.from_numpy(kept.indptr.astype(np.int32))
    member.columns = torch.from_numpy(kept.indices.astype(np.int16))
    member.values = torch.from_numpy(kept.data)
    member.scale = torch.from_numpy(step * _LOGITS_PER_MARGIN)


def _term_regression(
    matrix: sparse.csr_matrix, features: NDArray[np.float32], terms: NDArray[np.int64]
) -> NDArray[np.float32]:
    known = terms >= 0
    if not known.any():
        return np.zeros(matrix.shape[1] + FEATURE_COUNT + 1, dtype=np.float32)
    inputs = sparse.hstack([matrix[known], sparse.csr_matrix(features[known] * _FEATURE_SCALE)], format="csr")
    ridge = Ridge(alpha=1.0).fit(inputs, terms[known])
    ridge.coef_[-FEATURE_COUNT:] *= _FEATURE_SCALE
    return np.append(ridge.coef_, ridge.intercept_).astype(np.float32)
