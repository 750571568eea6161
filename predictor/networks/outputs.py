"""What every member returns. B is the number of cases, C their most clauses, K the number of agents."""

from dataclasses import dataclass, field

from torch import Tensor

# Stands for minus infinity where a whole row may be masked.
EXCLUDED = -1e4


@dataclass
class Selection:
    elements: tuple[str, ...]
    logits: Tensor  # [B, C, K]
    allowed: Tensor  # [B, C], false for padding and procedure
    actions: Tensor  # [B, C, K], the clauses that were read


@dataclass
class Outputs:
    charge: Tensor  # [B, charges]
    article: Tensor  # [B, articles]
    term: Tensor  # [B, term classes]
    elements: dict[str, Tensor] = field(default_factory=dict)  # [B, the element's classes]
    selection: Selection | None = None
    explored: "Outputs | None" = None  # the same cases read with sampled actions, in training
