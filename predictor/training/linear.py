"""Trains the n-gram member: a linear SVM for each charge, and a ridge regression for the term."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.networks.ngrams import PRIVATE_USE, GramWeights, Ngrams, count_grams, gram_text
from predictor.schema import Catalog
from predictor.sentencing import FEATURE_COUNT
from predictor.settings import NgramSettings
from predictor.training.corpus import Case
from predictor.training.spool import Spool
from predictor.vocabulary import catalog_wording, is_public

# Margins times this are on about the scale of the networks' logits.
_LOGITS_PER_MARGIN = 6.0
_FEATURE_SCALE = 0.2
_COMMON_SHARE = 0.015


def train_ngrams(
    member: Ngrams,
    spool: Spool[Case],
    indices: Sequence[int],
    labels: LabelSpace,
    settings: NgramSettings,
    seed: int,
    report: Callable[[float], None],
) -> float:
    """Trains on the cases at `indices`. Returns their mean squared hinge loss."""
    indices = sorted(random.Random(seed).sample(indices, min(len(indices), settings.max_cases)))

    definitions = _definitions(labels) if settings.definitions else []

    def cases() -> Iterator[Case]:
        return chain((spool[index] for index in indices), definitions)

    grams = common_grams((c.document for c in cases()), settings.longest, settings.min_cases, labels.catalog)
    member.set_grams(dict(islice(grams.items(), settings.max_grams)))
    matrix = member.matrix(case.document for case in cases())
    charges, terms, features = zip(*((c.charges, c.term, c.document.features) for c in cases()), strict=True)
    member.term_weights = torch.from_numpy(_term_regression(matrix, np.stack(features), np.array(terms)))

    weights = np.zeros((len(member.keys), len(labels.charges)), dtype=np.float32)
    bias = np.zeros(weights.shape[1], dtype=np.float32)
    known = [row for row, gold in enumerate(charges) if gold]
    inputs, loss = matrix[known].astype(np.float64), 0.0
    del matrix  # the solver makes a third copy, which is the peak of a large run
    for charge in range(len(bias)):
        report(0.15 + 0.8 * charge / len(bias))
        applies = np.array([charge in charges[row] for row in known], dtype=bool)
        weights[:, charge], bias[charge] = _one_against_rest(inputs, applies, settings, seed)
        margins = (inputs @ weights[:, charge] + bias[charge]) * np.where(applies, 1, -1)
        loss += float((np.maximum(1 - margins, 0) ** 2).sum()) / len(indices)
    keep_largest(member, weights * _LOGITS_PER_MARGIN, settings.max_weights)
    member.bias = torch.from_numpy(bias * _LOGITS_PER_MARGIN)
    return loss


def _definitions(labels: LabelSpace) -> list[Case]:
    """A made-up case for each charge, of its name and its classes' names. For a rare charge that is a lot."""
    cases = []
    for index, charge in enumerate(labels.charges):
        wording = "、".join([charge, labels.wording(charge, "behavior"), labels.wording(charge, "target")])
        clauses = [[part] for part in re.findall(r"\w+", wording)]
        document = Document(clauses, [], [], np.zeros(FEATURE_COUNT, dtype=np.float32))
        cases.append(Case(document, [index], [], -1, {}, np.zeros(0, dtype=np.float32)))
    return cases


def common_grams(documents: Iterable[Document], longest: int, min_cases: int, catalog: Catalog) -> dict[int, float]:
    """The grams that may go into a bundle, commonest first, with their inverse document frequencies."""
    cases: Counter[int] = Counter()
    count = 0
    for document in documents:
        cases.update(count_grams(document.clauses, longest)[0].tolist())
        count += 1
    least, wording = min(min_cases, 1 + count // 100), catalog_wording(catalog)

    def public(key: int) -> bool:
        text = "".join(" " if ord(character) >= PRIVATE_USE else character for character in gram_text(key))
        return all(is_public(part, wording) for part in text.split())

    return {key: 1 + math.log((1 + count) / (1 + n)) for key, n in cases.most_common() if n >= least and public(key)}


def _one_against_rest(
    inputs: sparse.csr_matrix, applies: NDArray[np.bool_], settings: NgramSettings, seed: int
) -> tuple[NDArray[np.float64], float]:
    if applies.all() or not applies.any():
        return np.zeros(inputs.shape[1]), 1.0 if applies.any() else -1.5
    boost = max(1, _COMMON_SHARE / applies.mean()) ** settings.rare_boost
    svm = LinearSVC(C=settings.cost, class_weight={0: 1, 1: boost}, dual=True, tol=0.05, random_state=seed)
    svm.fit(inputs, applies.astype(int))
    return svm.coef_[0], float(svm.intercept_[0])


def keep_largest(table: GramWeights, weights: NDArray[np.float32], most: int = NgramSettings.max_weights) -> None:
    sizes = np.abs(weights)
    step = np.maximum(sizes.max(axis=0), 1e-3) / 127
    floor = np.partition(sizes, -most, axis=None)[-most] if np.count_nonzero(sizes) > most else 0
    kept = sparse.csr_matrix(np.where(sizes > floor, np.rint(weights / step), 0).astype(np.int8))
    table.row_starts = torch.from_numpy(kept.indptr.astype(np.int32))
    table.columns = torch.from_numpy(kept.indices.astype(np.int16))
    table.values = torch.from_numpy(kept.data)
    table.scale = torch.from_numpy(step)


def dense_weights(table: GramWeights) -> NDArray[np.float32]:
    return np.asarray(table.table().toarray() * table.scale.numpy(), dtype=np.float32)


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
