"""The deep pyramid convolutional network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.networks.heads import JudgmentHeads, stacked_features
from predictor.networks.layers import WordVectors, length_mask, padded, rounded_up
from predictor.networks.outputs import EXCLUDED, Outputs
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
        vectors, sequences = self.words([document.words for document in documents])
        width = rounded_up(max(map(len, sequences)))
        indices, lengths = padded(sequences, len(sequences), width, vectors.device)
        # Padding is zero going into a convolution and EXCLUDED going into a maximum, so it changes nothing.
        mask = length_mask(lengths, width)[:, None, None].to(vectors.dtype)  # [B, 1, 1, T]
        embedded = nn.functional.embedding(indices, self.dropout(vectors))
        states = self.region(embedded[:, None].permute(0, 3, 1, 2) * mask)  # [B, channels, 1, T]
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
            pooled.append(_strongest(self.keywords(self.dropout(vectors)).float(), sequences))
        outputs: Outputs = self.heads(self.norm(torch.cat(pooled, dim=1)), stacked_features(documents, vectors.device))
        return outputs


def _strongest(words: Tensor, sequences: Sequence[Sequence[int]]) -> Tensor:
    """[B, channels]: each channel's maximum over a document's distinct words."""
    bags = [sorted(set(sequence)) for sequence in sequences]
    starts = torch.tensor([0, *map(len, bags[:-1])], device=words.device).cumsum(0)
    members = torch.tensor([word for bag in bags for word in bag], device=words.device)
    return nn.functional.embedding_bag(members, words, starts, mode="max")
