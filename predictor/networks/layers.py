"""Word vectors, and recurrent layers that padding cannot affect."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from predictor.networks.precision import mixed_precision
from predictor.vocabulary import Vocabulary


@cache
def rounded_up(size: int, sizes_per_doubling: int = 8) -> int:
    """The CPU backend builds a kernel for every shape that it meets, which takes longer than running it."""
    step = 1 << max(size.bit_length() - sizes_per_doubling.bit_length(), 1)
    return -(-size // step) * step


def length_mask(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def integers(values: Iterable[int], device: torch.device) -> Tensor:
    return torch.from_numpy(np.fromiter(values, np.int64)).to(device)


def places(starts: Tensor, lengths: Tensor, width: int) -> Tensor:
    """[sequences, width] positions in a run of sequences laid end to end. Padding repeats a sequence's last."""
    return starts[:, None] + torch.minimum(torch.arange(width, device=lengths.device), lengths[:, None] - 1)


def padded(values: Tensor, lengths: Tensor, width: int) -> Tensor:
    return values[places(lengths.cumsum(0) - lengths, lengths, width)]


def laid_out(rows: Tensor, layout: Tensor) -> Tensor:
    """`rows[layout]`, with a quicker gradient."""
    return torch.unflatten(rows.index_select(0, layout.flatten()), 0, layout.shape)


def lengthened(rows: Tensor) -> Tensor:
    """With rows of zeros, up to a round number."""
    return torch.cat([rows, rows.new_zeros(rounded_up(len(rows), 4) - len(rows), *rows.shape[1:])])


def tanh(values: Tensor) -> Tensor:
    """Several times as fast as torch's own on AMD processors."""
    return 2 * torch.sigmoid(2 * values) - 1


def strongest(states: Tensor) -> Tensor:
    """The maximum over T of [T, N, size]. Pooling is vectorised where `max` is not."""
    return nn.functional.max_pool2d(states[None].permute(0, 3, 1, 2), (len(states), 1))[0, :, 0].T


class WordVectors(nn.Module):
    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(len(vocabulary), size) * 0.4)
        self._rows = lru_cache(maxsize=100_000)(vocabulary.rows)

    def forward(self, sequences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor, Tensor]:
        """One vector for each distinct word; the sequences end to end, as indices into those; and their lengths."""
        device = self.table.device
        words = list(chain.from_iterable(sequences))
        distinct = {word: index for index, word in enumerate(dict.fromkeys(words))}
        rows = list(map(self._rows, distinct))
        sizes = integers(map(len, rows), device)
        starts = sizes.cumsum(0) - sizes
        # A word's own row, plus the mean of its characters' rows.
        weights = (1 / (sizes - 1)).repeat_interleave(sizes).index_fill(0, starts, 1)
        vectors = nn.functional.embedding_bag(
            integers(chain.from_iterable(rows), device), self.table, starts, mode="sum", per_sample_weights=weights
        )
        return vectors, integers(map(distinct.__getitem__, words), device), integers(map(len, sequences), device)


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


def run_together(grus: Sequence[nn.GRU], inputs: Sequence[Tensor], starts: Tensor) -> Tensor:
    """K GRUs, each on its own [T, N, input] from its own [1, size] start, to [K, T, N, size].

    A GRU's step is many tiny operations on a CPU, so stepping them all at once costs little more than one.
    """
    input_weights, state_weights, input_biases, state_biases = zip(*(gru.parameters() for gru in grus), strict=True)
    projected = torch.stack(list(map(nn.functional.linear, inputs, input_weights, input_biases)), dim=1).float()
    weights, biases = torch.stack(state_weights).mT, torch.stack(state_biases)[:, None]
    halves = [2 * starts.shape[-1], starts.shape[-1]]
    states = [starts.expand(-1, projected.shape[2], -1)]
    with mixed_precision(starts.device, False):
        for gates, candidate in zip(*(part.unbind() for part in projected.split(halves, dim=-1)), strict=True):
            state_gates, state_candidate = torch.baddbmm(biases, states[-1], weights).split(halves, dim=-1)
            reset, keep = (gates + state_gates).sigmoid().chunk(2, dim=-1)
            states.append(candidate.addcmul(reset, state_candidate).tanh().lerp(states[-1], keep))
    return torch.stack(states[1:], dim=1)
