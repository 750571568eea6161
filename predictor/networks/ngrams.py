"""A sparse linear model on TF-IDF of character n-grams and words."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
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


class Ngrams(Resizable):
    """A column for each charge. Only large weights are kept, row by row, in eight bits."""

    keys: Tensor
    rarity: Tensor
    row_starts: Tensor
    columns: Tensor
    values: Tensor
    scale: Tensor
    bias: Tensor
    term_weights: Tensor  # a regression on the term class: grams, sentencing features, then the intercept

    def __init__(self, labels: LabelSpace, longest: int) -> None:
        super().__init__()
        self.longest = longest
        self._charges_by_article = [
            [index for index, charge in enumerate(labels.charges) if article in labels.articles_of(charge)]
            for article in labels.articles
        ]
        whole_numbers = {"keys": torch.int64, "row_starts": torch.int32, "columns": torch.int16, "values": torch.int8}
        for name in (*whole_numbers, "rarity", "scale", "bias", "term_weights"):
            self.register_buffer(name, torch.zeros(0, dtype=whole_numbers.get(name, torch.float32)))

    def weigh(self, document: Document) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The rows of the document's known grams, and their TF-IDF at unit length."""
        known = self.keys.numpy()
        keys, counts = count_grams(document.clauses, self.longest)
        rows = np.searchsorted(known, keys)
        found = rows < len(known)
        found[found] = known[rows[found]] == keys[found]
        weights = (1 + np.log(counts[found])) * self.rarity.numpy()[rows[found]]
        return rows[found], (weights / max(float(np.linalg.norm(weights)), 1e-9)).astype(np.float32)

    def forward(self, documents: Sequence[Document]) -> Outputs:
        starts, term_weights = self.row_starts.numpy(), self.term_weights.numpy()
        sums, terms = [], []
        for rows, weights in map(self.weigh, documents):
            sizes = starts[rows + 1] - starts[rows]
            entries = np.repeat(starts[rows] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
            products = self.values.numpy()[entries] * np.repeat(weights, sizes)
            sums.append(np.bincount(self.columns.numpy()[entries], products, minlength=len(self.bias)))
            terms.append(float(weights @ term_weights[rows]))
        margins = torch.from_numpy(np.stack(sums)).float() * self.scale + self.bias
        circumstances = stacked_features(documents, margins.device) @ self.term_weights[-FEATURE_COUNT - 1 : -1]
        expected = torch.tensor(terms) + circumstances + self.term_weights[-1]
        term = -((torch.arange(TERM_CLASS_COUNT) - expected[:, None]) ** 2) / 4
        articles = [margins[:, own].amax(dim=1) if own else margins.amin(dim=1) for own in self._charges_by_article]
        return Outputs(margins, torch.stack(articles, dim=1), term)
