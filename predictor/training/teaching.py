"""Teaches a trained model some cases, changing as little else as it can."""

import math
import random
from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from predictor.labels import TERM_CLASS_COUNT
from predictor.model import Model
from predictor.networks.ceen import Ceen
from predictor.networks.ngrams import GramWeights, Ngrams, count_grams
from predictor.training.corpus import Case
from predictor.training.linear import common_grams, dense_weights, keep_largest
from predictor.training.losses import evidence_loss, label_loss

_PASSES = 15
# Rarity squared: a correction then reaches the cases that share its telling words, and hardly any others.
_LOCALITY = 2
_CHARGE_MARGIN = 2.0
_TERM_MARGIN = 0.05
_AGENT_STEPS = 120
_AGENT_RATE = 6e-3
_AGENT_BATCH = 8

_Grams = tuple[NDArray[np.int32], NDArray[np.float32]]  # rows of the table, and their TF-IDF


class Trust(Enum):
    """How far one case may move a score, in logits."""

    REVIEWED = 20.0
    IMPORTED = 2.0
    KNOWN = 0.0  # the model was trained on it: it only holds a right answer in place


class Lesson(NamedTuple):
    case: Case
    trust: Trust


def tune_highlights(model: Model, cases: Sequence[Case], seed: int, report: Callable[[float], None]) -> None:
    """The agents learn from marked evidence and the discriminators from the catalog. The encoders stay as they are."""
    marked = [case for case in cases if case.evidence.any()]
    network = next((member for member in model.members.values() if isinstance(member, Ceen)), None)
    if not (marked and network and network.settings.extractor):
        return
    for name, parameter in network.named_parameters():
        parameter.requires_grad_(".agent." in name or ".discriminator." in name)
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], _AGENT_RATE)
    shuffler = random.Random(seed)
    steps = min(_AGENT_STEPS, 10 + len(marked))
    for step in range(steps):
        batch = shuffler.sample(marked, min(_AGENT_BATCH, len(marked)))
        outputs = network([case.document for case in batch])
        loss = evidence_loss(outputs.selection, batch)
        for element, logits in outputs.elements.items():
            loss = loss + label_loss(logits, [case.classes[element] for case in batch], False).mean()
        for group in optimizer.param_groups:
            group["lr"] = _AGENT_RATE * (1 - step / steps)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        report(step / steps)


def fit_corrections(model: Model, lessons: Sequence[Lesson], seed: int, report: Callable[[float], None]) -> None:
    """Passive-aggressive steps on gram weights: a case that is already right, with a margin, changes nothing."""
    documents = [lesson.case.document for lesson in lessons]
    weights = _with_new_grams(model, [lesson.case for lesson in lessons if lesson.trust is not Trust.KNOWN])
    keep_largest(model.corrections, weights)
    scores = model.run(documents).scores
    report(0.7)
    grams = [(row.indices, row.data) for row in model.corrections.matrix(documents)]
    goals = []
    for (case, trust), own, charge, term in zip(
        lessons, grams, scores.charge.numpy(), scores.term.numpy(), strict=True
    ):
        goals.append(_Goal(own, charge, slice(TERM_CLASS_COUNT, None), case.charges, _CHARGE_MARGIN, trust))
        # Terms are noisy, and learning every imported one by heart would blur the rest.
        if case.term >= 0 and trust is not Trust.IMPORTED:
            goals.append(_Goal(own, term, slice(TERM_CLASS_COUNT), [case.term], _TERM_MARGIN, trust))
    goals = [goal for goal in goals if goal.allowance > 0]
    change = np.zeros_like(weights)
    shuffler = random.Random(seed)
    for done in range(_PASSES):
        shuffler.shuffle(goals)
        goals.sort(key=lambda goal: goal.trust is Trust.REVIEWED)  # reviews have the last word
        if not sum(goal.step(change) for goal in goals):
            break
        report(0.7 + 0.3 * done / _PASSES)
    keep_largest(model.corrections, weights + change)


class _Goal:
    """One case's right labels should lead all wrong ones by a margin."""

    def __init__(
        self, grams: _Grams, scores: NDArray[np.float32], columns: slice, gold: list[int], margin: float, trust: Trust
    ) -> None:
        self.grams, self.scores, self.columns, self.gold, self.trust = grams, scores, columns, gold, trust
        self.margin, self.allowance = margin, trust.value
        if not 0 < len(gold) < len(scores):
            self.allowance = 0
        elif trust is Trust.KNOWN and (lead := self._closest(scores)[2]) > 0:
            self.margin, self.allowance = min(margin, lead), Trust.REVIEWED.value

    def step(self, change: NDArray[np.float32]) -> bool:
        rows, values = self.grams
        own = change[:, self.columns]
        right, wrong, lead = self._closest(self.scores + values @ own[rows])
        size = min((self.margin - lead) / 2, self.allowance)
        if size < 0.02 * self.margin:
            return False
        own[rows, right] += size * values
        own[rows, wrong] -= size * values
        self.allowance -= size
        return True

    def _closest(self, scores: NDArray[np.float32]) -> tuple[int, int, float]:
        """The weakest right label, the strongest wrong one, and by how much the first leads."""
        right = min(self.gold, key=scores.__getitem__)
        others = scores.copy()
        others[self.gold] = -np.inf
        wrong = int(others.argmax())
        return right, wrong, float(scores[right] - scores[wrong])


def _with_new_grams(model: Model, cases: Sequence[Case]) -> NDArray[np.float32]:
    """Extends the corrections' table to the cases' grams, and gives the weights so far in the new rows."""
    table = model.corrections
    old_keys, old_weights = table.keys.numpy(), dense_weights(table)
    known = _rarities(table) if len(old_keys) > 1 else {key: r**_LOCALITY for key, r in _first_rarities(model).items()}
    common = common_grams((case.document for case in cases), table.longest, 2, model.labels.catalog)
    found = dict.fromkeys(common, max(known.values()))  # what the table lacks was rare in all that the model has read
    table.set_grams(found | known)
    weights = np.zeros((len(table.keys), len(table.scale)), dtype=np.float32)
    weights[np.searchsorted(table.keys.numpy(), old_keys)] = old_weights
    return weights


def _rarities(table: GramWeights) -> dict[int, float]:
    return dict(zip(table.keys.tolist(), table.rarity.tolist(), strict=True))


def _first_rarities(model: Model) -> dict[int, float]:
    """The n-gram member's; without one, an estimate from the vocabulary, which lists the commonest words first."""
    if ngrams := next((member for member in model.members.values() if isinstance(member, Ngrams)), None):
        return _rarities(ngrams)
    words = model.vocabulary.words
    rarities = {0: 3 + math.log(1 + len(words))}
    for rank, word in enumerate(words, 1):
        for key in count_grams([[word]], model.corrections.longest)[0].tolist():
            rarities.setdefault(key, 1 + math.log(rank))
    return rarities
