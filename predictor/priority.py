"""How much a review of each case would teach. The margin decides; the rest breaks near-ties."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from predictor.networks.outputs import Outputs

# Larger weights did worse than the margin alone: they fill the queue with rare charges that are already right.
_DISAGREEMENT_WEIGHT = 0.15
_RARITY_WEIGHT = 0.1
_HALF_RARE_CASES = 15
_REPEAT_DISCOUNT = 0.9
_SPREAD_AMONG = 128


def teaching_priorities(charge_scores: Tensor, members: Sequence[Outputs], charge_cases: Tensor) -> list[float]:
    """Among neighbouring cases, each further case of one predicted charge counts for less, which spreads the queue."""
    chances, best = charge_scores.softmax(dim=1).topk(2, dim=1)
    first = best[:, 0]
    disagreement = torch.stack([member.charge.argmax(dim=1) != first for member in members]).float().mean(dim=0)
    rarity = _HALF_RARE_CASES / (_HALF_RARE_CASES + charge_cases[first])
    doubt = 1 - (chances[:, 0] - chances[:, 1])
    priorities: list[float] = (doubt * (1 + _DISAGREEMENT_WEIGHT * disagreement + _RARITY_WEIGHT * rarity)).tolist()
    groups = [(case // _SPREAD_AMONG, charge) for case, charge in enumerate(first.tolist())]
    earlier: Counter[tuple[int, int]] = Counter()
    for case in sorted(range(len(priorities)), key=lambda case: -priorities[case]):
        priorities[case] *= _REPEAT_DISCOUNT ** earlier[groups[case]]
        earlier[groups[case]] += 1
    return priorities
