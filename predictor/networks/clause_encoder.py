"""CEEN's word level: Bi-LSTMs over each clause, and one attention for each element."""

from bisect import bisect_left
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.networks.layers import BiLstm, WordVectors, length_mask, padded
from predictor.networks.outputs import EXCLUDED
from predictor.settings import CeenSettings
from predictor.vocabulary import Vocabulary

# Clauses of like length run together, in place of one grid as wide as the longest.
_WIDTHS = (3, 5, 7, 9, 12, 16, 22, 32, 48, 64, 100)
_ATTENTION_SIZE = 32


class WordReader(nn.Module):
    def __init__(self, input_size: int, size: int, heads: int, attention_size: int) -> None:
        super().__init__()
        self.lstm = BiLstm(input_size, size)
        self.keys = nn.Linear(size, heads * attention_size)
        self.queries = nn.Parameter(torch.randn(heads, attention_size) * 0.1)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[T, N, input] to each head's reading [N, heads, size], and the strongest states [N, size]."""
        states = self.lstm(words, lengths)
        padding = (~length_mask(lengths, len(words))).T[..., None] * EXCLUDED
        keys = torch.tanh(self.keys(states)).unflatten(-1, self.queries.shape)
        attention = ((keys * self.queries).sum(-1) + padding).softmax(dim=0)
        return torch.einsum("tnk,tnd->nkd", attention, states), (states + padding).max(dim=0).values


class LstmClauseEncoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary, word_size: int, settings: CeenSettings) -> None:
        super().__init__()
        self.size = settings.word_size
        self.words = WordVectors(vocabulary, word_size)
        self.dropout = nn.Dropout(settings.dropout / 2)
        count = len(settings.elements)
        self.readers = nn.ModuleList(
            [WordReader(word_size, self.size, count, _ATTENTION_SIZE)]
            if settings.shared_words
            else [WordReader(word_size, self.size, 1, self.size) for _ in range(count)]
        )

    def forward(self, documents: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """Every clause of every document, in order: [N, K, size] by element, and [N, size] overall."""
        vectors, clauses = self.words([clause for document in documents for clause in document.clauses])
        vectors = self.dropout(vectors)
        buckets: dict[int, list[int]] = {}
        for index, clause in enumerate(clauses):
            buckets.setdefault(_WIDTHS[bisect_left(_WIDTHS, len(clause))], []).append(index)
        readings, peaks, order = [], [], []
        for width, members in buckets.items():
            count = len(members)
            height = count if count < 8 else -(-count // 8) * 8
            indices, lengths = padded([clauses[index] for index in members], height, width, vectors.device)
            words = nn.functional.embedding(indices.T, vectors)
            read = [reader(words, lengths) for reader in self.readers]
            readings.append(torch.cat([reading for reading, _ in read], dim=1)[:count])
            peaks.append(read[0][1][:count])
            order += members
        restore = torch.tensor(order, device=vectors.device).argsort()
        return torch.cat(readings).index_select(0, restore), torch.cat(peaks).index_select(0, restore)
