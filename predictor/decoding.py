"""From the members' logits to one calibrated answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from predictor.label_space import LabelSpace
from predictor.labels import ELEMENTS, TERM_CLASS_BOUNDS, TERM_CLASS_COUNT
from predictor.networks.outputs import EXCLUDED, Outputs
from predictor.settings import DecodingSettings

# How far an article that belongs to no known charge ranks below the best one.
_ORPHAN_HANDICAP = 8.0
_PRIOR_CASES = 5


@dataclass
class Scores:
    """Fused logits."""

    charge: Tensor
    article: Tensor
    term: Tensor


class Calibration(nn.Module):
    """The chance that each label applies. It rises with the score, so it keeps the order of a case's labels."""

    threshold: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.log_slopes = nn.Parameter(torch.tensor([0.7, 0.1, 0.1]).log())
        self.bias = nn.Parameter(torch.zeros(()))
        self.register_buffer("threshold", torch.tensor(0.5))

    def forward(self, scores: Tensor) -> Tensor:
        shares = scores.double().log_softmax(dim=1).clamp(max=-1e-12)
        odds = (shares - torch.log(-torch.expm1(shares))).float()
        behind = scores - scores.max(dim=1, keepdim=True).values
        return torch.stack([odds, scores, behind], dim=-1) @ self.log_slopes.exp() + self.bias


class Decoder(nn.Module):
    links: Tensor  # [charges, most articles of a charge], the article's index or -1
    typical_months: Tensor
    knows_term: Tensor
    charge_cases: Tensor  # how many training cases each charge had

    def __init__(self, labels: LabelSpace, members: int, settings: DecodingSettings) -> None:
        super().__init__()
        self.labels, self.settings = labels, settings
        self.charge_weights = nn.Parameter(torch.full((members,), 1 / members))
        self.article_weights = nn.Parameter(torch.full((members,), 1 / members))
        self.article_support = nn.Parameter(torch.zeros(members))
        self.term_weights = nn.Parameter(torch.full((members,), 1 / members))
        self.term_bias = nn.Parameter(torch.zeros(TERM_CLASS_COUNT))
        self.charge_calibration, self.article_calibration = Calibration(), Calibration()
        index = labels.article_index
        links = [[index[a] for a in labels.articles_of(charge) if a in index] for charge in labels.charges]
        width = max(1, *map(len, links))
        self.register_buffer("links", torch.tensor([[*row, *[-1] * (width - len(row))] for row in links]), False)
        self.register_buffer("typical_months", torch.tensor([*TERM_CLASS_BOUNDS, 156, -1]))
        self.register_buffer("knows_term", torch.tensor(False))
        self.register_buffer("charge_cases", torch.zeros(len(labels.charges)))
        self._charge_classes = {
            element: torch.tensor([(labels.classes_of(element, [charge]) or [-1])[0] for charge in labels.charges])
            for element in ELEMENTS
        }

    def fuse(self, members: Sequence[Outputs], corrections: Tensor | None = None, boosted: bool = True) -> Scores:
        """The members' weights are fitted without the boost for rare charges, or they would learn to undo it."""
        articles = torch.stack([member.article for member in members], dim=-1)
        charge = torch.stack([member.charge for member in members], dim=-1) @ self.charge_weights
        article = articles @ self.article_weights
        term = torch.stack([member.term for member in members], dim=-1) @ self.term_weights + self.term_bias
        rarity = -(self.charge_cases + _PRIOR_CASES).log()
        charge = charge + self.settings.rare_boost * (rarity - rarity.mean()) * boosted
        if corrections is not None:
            term, charge = term + corrections[:, :TERM_CLASS_COUNT], charge + corrections[:, TERM_CLASS_COUNT:]
        if self.settings.joint:
            charge, article = self._together(charge, article, articles @ self.article_support)
        return Scores(charge, article, term * self.knows_term)

    def _together(self, charge: Tensor, article: Tensor, support: Tensor) -> tuple[Tensor, Tensor]:
        """An article supports its charges, then scores as its best charge does: the two cannot disagree."""
        linked, places = self.links >= 0, self.links.clamp(min=0)
        backing = support[:, places].masked_fill(~linked, EXCLUDED).amax(dim=2)
        charge = charge + torch.where(linked.any(dim=1), backing, support.amax(dim=1, keepdim=True))
        own = article[:, places].masked_fill(~linked, EXCLUDED)
        through_charge = charge[..., None] + own - own.amax(dim=2, keepdim=True)
        orphans = article - article.amax(dim=1, keepdim=True) + charge.amax(dim=1, keepdim=True) - _ORPHAN_HANDICAP
        targets = self.links[linked].expand(len(charge), -1)
        return charge, orphans.scatter_reduce(1, targets, through_charge[:, linked], "amax", include_self=False)

    def element_chances(self, element: str, scores: Scores, members: Sequence[Outputs]) -> Tensor:
        """[B, classes]: what the fused charges imply, weighed with the discriminator where there is one."""
        classes = self._charge_classes[element]
        implied = torch.full((len(scores.charge), len(self.labels.classes[element])), 1e-6)
        implied.index_add_(1, classes[classes >= 0], scores.charge.softmax(dim=1)[:, classes >= 0])
        read = [member.elements[element].log_softmax(dim=1) for member in members if element in member.elements]
        return (0.8 * implied.log() + 0.2 * read[0] if read else implied.log()).softmax(dim=1)
