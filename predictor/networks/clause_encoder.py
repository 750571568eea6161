"""CEEN's word level: Bi-LSTMs over each clause, and one attention for each element."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.networks.layers import (
    BiLstm,
    WordVectors,
    length_mask,
    places,
    rounded_up,
    strongest,
    tanh,
)
from predictor.networks.outputs import EXCLUDED
from predictor.networks.precision import in_working_precision
from predictor.settings import CeenSettings
from predictor.vocabulary import Vocabulary

# Clauses of like length run together, in place of one grid as wide as the longest.
_WIDTHS = (3, 5, 7, 10, 14, 22, 36, 60, 100)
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
        keys = tanh(self.keys(states)).unflatten(-1, self.queries.shape)
        attention = ((keys * self.queries).sum(-1) + padding).softmax(dim=0)
        return torch.einsum("tnk,tnd->nkd", attention, states), strongest(states + padding.to(states.dtype))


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
        vectors, words, lengths = self.words([clause for document in documents for clause in document.clauses])
        vectors, starts = in_working_precision(self.dropout(vectors)), lengths.cumsum(0) - lengths
        buckets = torch.bucketize(lengths, lengths.new_tensor(_WIDTHS))
        grids: list[Tensor] = []
        grid_lengths: list[Tensor] = []
        rows = torch.empty_like(lengths)  # where each clause's reading will be
        for bucket in buckets.unique().tolist():
            members = (buckets == bucket).nonzero()[:, 0]
            rows[members] = torch.arange(len(members), device=rows.device) + sum(map(len, grid_lengths))
            members = torch.cat([members, members[:1].expand(rounded_up(len(members), 4) - len(members))])
            grids.append(words[places(starts[members], lengths[members], _WIDTHS[bucket]).T])
            grid_lengths.append(lengths[members])
        # One lookup for all grids, since each would otherwise get a gradient as large as `vectors`.
        looked_up = vectors.index_select(0, torch.cat([grid.flatten() for grid in grids]))
        readings, peaks = [], []
        for grid, own, inputs in zip(grids, grid_lengths, looked_up.split([g.numel() for g in grids]), strict=True):
            read = [reader(inputs.unflatten(0, grid.shape), own) for reader in self.readers]
            readings.append(torch.cat([reading for reading, _ in read], dim=1))
            peaks.append(read[0][1])
        return torch.cat(readings).index_select(0, rows), torch.cat(peaks).index_select(0, rows)
