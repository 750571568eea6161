"""The deep pyramid convolutional network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.networks.heads import JudgmentHeads, stacked_features
from predictor.networks.layers import (
    WordVectors,
    laid_out,
    length_mask,
    lengthened,
    padded,
    rounded_up,
    strongest,
)
from predictor.networks.outputs import EXCLUDED, Outputs
from predictor.networks.precision import in_working_precision
from predictor.settings import DpcnnSettings
from predictor.vocabulary import Vocabulary


def _convolution(inputs: int, channels: int) -> nn.Conv2d:
    # Two-dimensional with a height of one, since only that has a channels-last form, which saves a copy per layer.
    return nn.Conv2d(inputs, channels, (1, 3), padding=(0, 1))


class Block(nn.Module):
    """Two pre-activated convolutions of equal length, with a shortcut."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = _convolution(channels, channels)
        self.second = _convolution(channels, channels)
        nn.init.zeros_(self.second.weight)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        change: Tensor = self.second(torch.relu(self.first(torch.relu(states * mask)) * mask))
        return states + change


class Dpcnn(nn.Module):
    def __init__(self, vocabulary: Vocabulary, word_size: int, labels: LabelSpace, settings: DpcnnSettings) -> None:
        super().__init__()
        self.settings = settings
        self.words = WordVectors(vocabulary, word_size)
        self.dropout = nn.Dropout(settings.dropout / 2)
        self.region = _convolution(word_size, settings.channels)
        self.blocks = nn.ModuleList(Block(settings.channels) for _ in range(1 + settings.blocks))
        size = settings.channels * (2 + settings.blocks if settings.pool_every_level else 1)
        self.keywords = nn.Linear(word_size, settings.keyword_channels) if settings.keyword_channels else None
        size += settings.keyword_channels
        self.norm = nn.LayerNorm(size)
        self.heads = JudgmentHeads(size, labels, settings)

    def forward(self, documents: Sequence[Document]) -> Outputs:
        vectors, words, lengths = self.words([document.words for document in documents])
        width = rounded_up(int(lengths.max()))
        indices = padded(words, lengths, width)
        embedded = laid_out(in_working_precision(self.dropout(vectors)), indices)
        # Padding is zero going into a convolution and EXCLUDED going into a maximum, so it changes nothing.
        mask = length_mask(lengths, width)[:, None, None].to(embedded.dtype)  # [B, 1, 1, T]
        states = self.region(embedded[:, None].permute(0, 3, 1, 2) * mask)  # [B, size, 1, T]
        levels = [states + (1 - mask) * EXCLUDED]
        for depth, block in enumerate(self.blocks):
            if depth:
                mask = mask[..., ::2]
                states = nn.functional.max_pool2d(levels[-1], (1, 3), (1, 2), (0, 1))
            levels.append(block(states, mask) + (1 - mask) * EXCLUDED)
        pooled = [
            nn.functional.max_pool2d(level, (1, level.shape[-1])).flatten(1)
            for level in (levels if self.settings.pool_every_level else levels[-1:])
        ]
        if self.keywords is not None:
            pooled.append(strongest(laid_out(self.keywords(lengthened(self.dropout(vectors))), indices.T)))
        outputs: Outputs = self.heads(self.norm(torch.cat(pooled, dim=1)), stacked_features(documents, vectors.device))
        return outputs
