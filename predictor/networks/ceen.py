"""The criminal element extraction network. B cases, C clauses, K elements."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from predictor.documents import DEFENDANT, NAME, Document
from predictor.label_space import LabelSpace
from predictor.networks.heads import JudgmentHeads, stacked_features
from predictor.networks.layers import (
    BiLstm,
    integers,
    laid_out,
    length_mask,
    lengthened,
    places,
    rounded_up,
    run_together,
    strongest,
)
from predictor.networks.outputs import EXCLUDED, Outputs, Selection
from predictor.networks.precision import mixed_precision
from predictor.settings import CeenSettings

_WHOLE_FACT_SIZE = 384
_HINTS = 8


class Agent(nn.Module):
    """Goes through the clauses in order, and gives the logit of selecting each."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(1, 1, size))
        self.gru = nn.GRU(input_size, size)
        self.policy = nn.Linear(size, 1)


def _selection_logits(agents: Sequence[Agent], clauses: Sequence[Tensor]) -> Tensor:
    """Each agent's [C, B, size] to [B, C, K]."""
    states = run_together([agent.gru for agent in agents], clauses, torch.cat([agent.start for agent in agents]))
    with mixed_precision(states.device, False):  # these logits rank the highlights, and half precision would tie them
        return torch.cat([agent.policy(own) for agent, own in zip(agents, states, strict=True)], -1).transpose(0, 1)


class Element(nn.Module):
    """One element's clause-level encoder, agent, attention and discriminator."""

    def __init__(self, input_size: int, classes: int, settings: CeenSettings) -> None:
        super().__init__()
        size = settings.clause_size
        self.narrow = nn.Linear(input_size, size) if settings.shortcuts else None
        self.hints = nn.Linear(_HINTS, size, bias=False) if settings.shortcuts else None
        self.lstm = BiLstm(size if settings.shortcuts else input_size, size)
        self.agent = Agent(size, settings.agent_size)
        self.attention = nn.Sequential(nn.Linear(size, size // 2), nn.Tanh(), nn.Linear(size // 2, 1, bias=False))
        self.discriminator = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(size, classes))

    def in_context(self, clauses: Tensor, hints: Tensor, layout: Tensor, counts: Tensor) -> Tensor:
        """The clauses [N, input], laid out by `layout`, to [C, B, size]."""
        if self.narrow is None or self.hints is None:
            return self.lstm.forward(laid_out(clauses, layout), counts)
        narrowed = laid_out(self.narrow(clauses) + self.hints(hints), layout)
        return self.lstm.forward(narrowed, counts) + narrowed


def _hints(document: Document) -> Iterator[tuple[float, ...]]:
    """For each clause, whom it is about and where it stands. Chinese leaves a subject out until it changes."""
    anywhere = any(DEFENDANT in clause for clause in document.clauses)
    still_defendant, clauses_since = False, 9
    for index, clause in enumerate(document.clauses):
        defendant, other = DEFENDANT in clause, NAME in clause
        subject = next((word for word in clause[:3] if word in (DEFENDANT, NAME)), None) if other or defendant else None
        still_defendant = defendant or (still_defendant and subject is None)
        clauses_since = 0 if defendant else clauses_since + 1
        whose = (anywhere, defendant, other, subject == DEFENDANT, still_defendant, 0.7**clauses_since * anywhere)
        yield (*whose, math.log(len(clause)) - 2, index / len(document.clauses))


class Ceen(nn.Module):
    def __init__(self, encoder: nn.Module, size: int, labels: LabelSpace, settings: CeenSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = encoder
        self.elements = nn.ModuleList(Element(size, len(labels.classes[name]), settings) for name in settings.elements)
        self.whole_fact = nn.Linear(size, _WHOLE_FACT_SIZE) if settings.shortcuts else None
        fact_size = len(settings.elements) * settings.clause_size
        self.norm = nn.LayerNorm(_WHOLE_FACT_SIZE + size) if settings.shortcuts else nn.Identity()
        self.heads = JudgmentHeads(fact_size + settings.shortcuts * (_WHOLE_FACT_SIZE + size), labels, settings)
        # Training sets this: until the readers have learnt something, rewards mean nothing.
        self.warming_up = False

    def forward(self, documents: Sequence[Document]) -> Outputs:
        by_element, overall = map(lengthened, self.encoder(documents))
        device = overall.device
        width = rounded_up(max(len(document.clauses) for document in documents))
        counts = torch.tensor([len(document.clauses) for document in documents], device=device)
        present = length_mask(counts, width)  # [B, C]
        layout = places(counts.cumsum(0) - counts, counts, width).T  # [C, B]
        procedural = integers((flag for document in documents for flag in document.procedural), device)[layout.T]
        allowed = present & (procedural == 0) if self.settings.evidence_weight else present

        elements = [module for module in self.elements if isinstance(module, Element)]
        hints = np.array([row for document in documents for row in _hints(document)], dtype=np.float32)
        whose = lengthened(torch.from_numpy(hints).to(device))
        states = [
            e.in_context(own, whose, layout, counts) for e, own in zip(elements, by_element.unbind(1), strict=True)
        ]
        salience = torch.cat([e.attention(s) for e, s in zip(elements, states, strict=True)], dim=-1).transpose(0, 1)
        context = []
        if self.whole_fact is not None:
            clauses = torch.cat([overall, self.whole_fact(overall)], dim=1)
            context = [self.norm(strongest(laid_out(clauses, layout)))]
        features = stacked_features(documents, device)

        def judge(actions: Tensor) -> Outputs:
            # With nothing selected every weight is zero, and so is the element's vector.
            weights = salience.masked_fill(~actions, EXCLUDED).softmax(dim=1) * actions
            vectors = [(s * weights[..., k].T[..., None]).sum(dim=0) for k, s in enumerate(states)]
            outputs: Outputs = self.heads(torch.cat([*vectors, *context], dim=1), features)
            if self.settings.discriminator:
                read = zip(self.settings.elements, elements, vectors, strict=True)
                outputs.elements = {name: element.discriminator(vector).float() for name, element, vector in read}
            return outputs

        everything = present[..., None].expand_as(salience)
        if not self.settings.extractor:
            return judge(everything)
        # Rewards alone are too noisy to teach the encoder; marked evidence is not.
        seen = states if self.settings.evidence_weight else [s.detach() for s in states]
        logits = _selection_logits([element.agent for element in elements], seen)
        actions = everything if self.warming_up else self._greedy(logits.detach(), allowed)
        outputs = judge(actions)
        outputs.selection = Selection(self.settings.elements, logits, allowed, actions)
        if self.training and not self.warming_up:
            sampled = (torch.rand_like(logits) < logits.sigmoid()) & allowed[..., None]
            outputs.explored = judge(sampled)
            outputs.explored.selection = Selection(self.settings.elements, logits, allowed, sampled)
        return outputs

    def _greedy(self, logits: Tensor, allowed: Tensor) -> Tensor:
        chances = logits.sigmoid() * allowed[..., None]
        best = torch.zeros_like(chances, dtype=torch.bool).scatter(1, chances.argmax(dim=1, keepdim=True), True)
        return (chances > self.settings.select_above) | (best & (chances > self.settings.select_best_above))
