"""From a fact's vector to its article, charge and term."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.label_space import LabelSpace
from predictor.labels import ELEMENTS, TERM_CLASS_COUNT
from predictor.networks.outputs import Outputs
from predictor.sentencing import FEATURE_COUNT
from predictor.settings import NetworkSettings


def stacked_features(documents: Sequence[Document], device: torch.device) -> Tensor:
    return torch.from_numpy(np.stack([document.features for document in documents])).to(device)


class LabelLayer(nn.Module):
    """A linear layer whose labels share a vector for each trait, so that a rare label borrows from its kin."""

    traits: Tensor

    def __init__(self, size: int, traits_by_label: Sequence[set[str]]) -> None:
        super().__init__()
        names = sorted(set().union(*traits_by_label))
        shared = [name for name in names if sum(name in traits for traits in traits_by_label) > 1]
        table = torch.tensor([[float(name in traits) for name in shared] for traits in traits_by_label])
        self.register_buffer("traits", nn.functional.normalize(table, dim=1), persistent=False)
        self.trait_vectors = nn.Parameter(torch.zeros(len(shared), size))
        self.own = nn.Linear(size, len(traits_by_label))
        nn.init.constant_(self.own.bias, -float(np.log(len(traits_by_label))))

    @property
    def weight(self) -> Tensor:
        return self.own.weight + self.traits @ self.trait_vectors

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, self.weight, self.own.bias)


class TopJudge(nn.Module):
    """An LSTM cell for each task, started from the tasks before it: article, charge, term."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.cells = nn.ModuleList(nn.LSTMCell(input_size, size) for _ in range(3))
        self.links = nn.ModuleList(nn.Linear(2 * size * earlier, 2 * size) for earlier in (1, 2))

    def forward(self, fact: Tensor) -> Sequence[Tensor]:
        states = list(self.cells[0](fact))
        for task, link in enumerate(self.links, 1):
            states += self.cells[task](fact, link(torch.cat(states, dim=1)).chunk(2, dim=1))
        return states[::2]


class Parallel(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.tasks = nn.Linear(input_size, 3 * size)

    def forward(self, fact: Tensor) -> Sequence[Tensor]:
        return torch.relu(self.tasks(fact)).chunk(3, dim=1)


class JudgmentHeads(nn.Module):
    def __init__(self, input_size: int, labels: LabelSpace, settings: NetworkSettings) -> None:
        super().__init__()
        size = settings.head_size
        self.dropout = nn.Dropout(settings.dropout)
        self.tasks = (TopJudge if settings.head == "topjudge" else Parallel)(input_size, size)
        charge_traits = [_charge_traits(labels, c) if settings.label_features else set() for c in labels.charges]
        article_traits = [_article_traits(labels, a) if settings.label_features else set() for a in labels.articles]
        self.charge = LabelLayer(size, charge_traits)
        self.article = LabelLayer(size, article_traits)
        self.term = nn.Linear(size, TERM_CLASS_COUNT)
        self.circumstances = nn.Linear(FEATURE_COUNT + len(labels.charges), size) if settings.term_features else None

    def forward(self, fact: Tensor, features: Tensor) -> Outputs:
        for_article, for_charge, for_term = self.tasks(self.dropout(fact))
        charge = self.charge(for_charge)
        if self.circumstances is not None:
            # Scaled, because one charge must weigh as much as dozens of features.
            known = torch.cat([features, 4 * charge.detach().softmax(dim=1)], dim=1)
            for_term = self.dropout(torch.relu(for_term + self.circumstances(known)))
        return Outputs(charge.float(), self.article(for_article).float(), self.term(for_term).float())


def _charge_traits(labels: LabelSpace, charge: str) -> set[str]:
    classes = {f"{element} {index}" for element in ELEMENTS for index in labels.classes_of(element, [charge])}
    wording = {pair for start in range(len(charge) - 1) if (pair := charge[start : start + 2]).isalpha()}
    return classes | wording


def _article_traits(labels: LabelSpace, article: str) -> set[str]:
    return {f"{element} {index}" for element in ELEMENTS for index in labels.classes_of(element, [], [article])}
