"""Word vectors, and an LSTM that padding cannot affect."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from predictor.vocabulary import Vocabulary


@cache
def rounded_up(size: int) -> int:
    """At most an eighth more. The CPU backend builds and keeps a kernel for every shape that it meets."""
    step = 1 << max(size.bit_length() - 4, 1)
    return -(-size // step) * step


def length_mask(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def padded(rows: Sequence[Sequence[int]], height: int, width: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """[height, width] values, and each row's length."""
    values, lengths = np.zeros((height, width), dtype=np.int64), np.zeros(height, dtype=np.int64)
    for index, row in enumerate(rows):
        values[index, : len(row)] = row
        lengths[index] = len(row)
    return torch.from_numpy(values).to(device), torch.from_numpy(lengths).to(device)


class WordVectors(nn.Module):
    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(len(vocabulary), size) * 0.4)
        self._rows = lru_cache(maxsize=100_000)(vocabulary.rows)

    def forward(self, sequences: Sequence[Sequence[str]]) -> tuple[Tensor, list[list[int]]]:
        """One vector for each distinct word, and the sequences as indices into those vectors."""
        distinct: dict[str, int] = {}
        indices = [[distinct.setdefault(word, len(distinct)) for word in words] for words in sequences]
        rows: list[int] = []
        weights: list[float] = []
        starts = []
        for word in distinct:
            word_rows, word_weights = self._rows(word)
            starts.append(len(rows))
            rows += word_rows
            weights += word_weights
        device = self.table.device
        vectors = nn.functional.embedding_bag(
            torch.tensor(rows, device=device),
            self.table,
            torch.tensor(starts, device=device),
            mode="sum",
            per_sample_weights=torch.tensor(weights, device=device),
        )
        return vectors, indices


class BiLstm(nn.Module):
    """Two one-way LSTMs, which are faster on a CPU than one over a packed sequence."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(input_size, size // 2)
        self.backward = nn.LSTM(input_size, size - size // 2)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[T, N, input] to [T, N, size]. States past a sequence's length mean nothing."""
        steps, count = inputs.shape[:2]
        step = torch.arange(steps, device=inputs.device)[:, None]
        mirror = torch.where(step < lengths, lengths - 1 - step, step)
        order = (mirror * count + torch.arange(count, device=inputs.device)).flatten()

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, order).view(steps, count, -1)

        return torch.cat([self.onward(inputs)[0], reverse(self.backward(reverse(inputs))[0])], dim=-1)
