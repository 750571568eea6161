"""A sparse linear model on TF-IDF of character n-grams and words."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.labels import TERM_CLASS_COUNT
from predictor.networks.heads import stacked_features
from predictor.networks.outputs import Outputs
from predictor.sentencing import FEATURE_COUNT
from predictor.vocabulary import is_placeholder

LONGEST_GRAM = 3  # three code points of 21 bits fill a key
_BITS = 21
PRIVATE_USE = 0xF0000


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> str:
    """A placeholder counts as one character."""
    return chr(PRIVATE_USE + zlib.crc32(word.encode()) % 0xFFFE) if is_placeholder(word) else word


def count_grams(clauses: Sequence[Sequence[str]], longest: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The distinct grams within clauses, each packed into one key, and how often each occurs."""
    text = "\0".join("".join(map(_spelling, clause)) for clause in clauses)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32).astype(np.int64)
    keys, whole = points, points > 0
    found = [keys[whole]]
    for length in range(1, min(longest, LONGEST_GRAM)):
        keys, whole = keys[:-1] << _BITS | points[length:], whole[:-1] & (points[length:] > 0)
        found.append(keys[whole])
    return np.unique(np.concatenate(found), return_counts=True)


def gram_text(key: int) -> str:
    return "".join(chr(point) for place in (2, 1, 0) if (point := key >> _BITS * place & (1 << _BITS) - 1))


class Resizable(nn.Module):
    """A module whose buffers take their sizes from what is loaded into them."""

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        for name, buffer in self.named_buffers(recurse=False):
            if prefix + name in state_dict:
                setattr(self, name, buffer.new_empty(state_dict[prefix + name].shape))
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)


class GramWeights(Resizable):
    """A table of grams, with a weight for each gram and column. Only large weights are kept, in eight bits."""

    keys: Tensor
    rarity: Tensor
    row_starts: Tensor
    columns: Tensor
    values: Tensor
    scale: Tensor  # by column

    def __init__(self, longest: int, columns: int) -> None:
        super().__init__()
        self.longest = longest
        # The key 0 is no gram; it keeps the table from being empty.
        self.register_buffer("keys", torch.zeros(1, dtype=torch.int64))
        self.register_buffer("rarity", torch.ones(1))
        self.register_buffer("row_starts", torch.zeros(2, dtype=torch.int32))
        self.register_buffer("columns", torch.zeros(0, dtype=torch.int16))
        self.register_buffer("values", torch.zeros(0, dtype=torch.int8))
        self.register_buffer("scale", torch.ones(columns))

    def set_grams(self, rarities: Mapping[int, float]) -> None:
        """The weights must be set again afterwards."""
        keys = sorted({0, *rarities})
        self.keys = torch.tensor(keys)
        self.rarity = torch.tensor([rarities.get(key, 1.0) for key in keys]).half().float()

    def _weigh(self, document: Document) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The rows of the document's known grams, and their TF-IDF at unit length."""
        known = self.keys.numpy()
        keys, counts = count_grams(document.clauses, self.longest)
        rows = np.searchsorted(known, keys)
        found = rows < len(known)
        found[found] = known[rows[found]] == keys[found]
        weights = (1 + np.log(counts[found])) * self.rarity.numpy()[rows[found]]
        return rows[found].astype(np.int32), (weights / max(float(np.linalg.norm(weights)), 1e-9)).astype(np.float32)

    def matrix(self, documents: Iterable[Document]) -> sparse.csr_matrix:
        """[documents, grams]: TF-IDF."""
        rows = [self._weigh(document) for document in documents]
        starts = np.cumsum([0, *(len(grams) for grams, _ in rows)]).astype(np.int32)
        grams, values = (np.concatenate(part) for part in zip(*rows, strict=True))
        return sparse.csr_matrix((values, grams, starts), (len(rows), len(self.keys)))

    def table(self) -> sparse.csr_matrix:
        """[grams, columns], in units of `scale`."""
        parts = (self.values.numpy(), self.columns.numpy(), self.row_starts.numpy())
        return sparse.csr_matrix(parts, shape=(len(self.keys), len(self.scale)))

    def sums(self, matrix: sparse.csr_matrix) -> Tensor:
        """[documents, columns]"""
        return torch.from_numpy((matrix @ self.table()).toarray()).float() * self.scale


class Corrections(GramWeights):
    """What quick updates add to the fused scores: a column for each term class, then one for each charge."""

    def __init__(self, labels: LabelSpace) -> None:
        super().__init__(2, TERM_CLASS_COUNT + len(labels.charges))

    def forward(self, documents: Sequence[Document]) -> Tensor:
        if not len(self.values):
            return torch.zeros(len(documents), len(self.scale))
        return self.sums(self.matrix(documents))


class Ngrams(GramWeights):
    """A column for each charge."""

    bias: Tensor
    term_weights: Tensor  # a regression on the term class: grams, sentencing features, then the intercept

    def __init__(self, labels: LabelSpace, longest: int) -> None:
        super().__init__(longest, len(labels.charges))
        self._charges_by_article = [
            [index for index, charge in enumerate(labels.charges) if article in labels.articles_of(charge)]
            for article in labels.articles
        ]
        self.register_buffer("bias", torch.zeros(len(labels.charges)))
        self.register_buffer("term_weights", torch.zeros(0))

    def forward(self, documents: Sequence[Document]) -> Outputs:
        matrix = self.matrix(documents)
        margins = self.sums(matrix) + self.bias
        terms = matrix @ self.term_weights[: len(self.keys)].numpy()
        circumstances = stacked_features(documents, margins.device) @ self.term_weights[-FEATURE_COUNT - 1 : -1]
        expected = torch.from_numpy(terms) + circumstances + self.term_weights[-1]
        term = -((torch.arange(TERM_CLASS_COUNT) - expected[:, None]) ** 2) / 4
        articles = [margins[:, own].amax(dim=1) if own else margins.amin(dim=1) for own in self._charges_by_article]
        return Outputs(margins, torch.stack(articles, dim=1), term)
