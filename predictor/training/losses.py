"""What a network is taught. A case adds nothing to a loss whose label it lacks."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from predictor.labels import ELEMENTS, TERM_CLASS_COUNT
from predictor.networks.outputs import EXCLUDED, Outputs, Selection
from predictor.settings import CeenSettings, NetworkSettings
from predictor.training.corpus import Case
from predictor.training.distillation import distillation_loss

_ELEMENT_WEIGHT = 0.25
_YES_OR_NO_WEIGHT = 0.3


def gold_mask(gold: Sequence[Sequence[int]], like: Tensor) -> Tensor:
    mask = torch.zeros(like.shape, dtype=torch.bool)
    mask[[case for case, row in enumerate(gold) for _ in row], [index for row in gold for index in row]] = True
    return mask.to(like.device)


def ranking_loss(logits: Tensor, gold: Tensor) -> Tensor:
    """[B]: cross-entropy of each gold label against the wrong ones, so that two right labels do not compete."""
    wrong = logits.masked_fill(gold, EXCLUDED).logsumexp(dim=1, keepdim=True)
    return (nn.functional.softplus(wrong - logits) * gold).sum(dim=1) / gold.sum(dim=1).clamp(min=1)


def label_loss(logits: Tensor, indices: Sequence[Sequence[int]], multi_label: bool) -> Tensor:
    gold = gold_mask(indices, logits)
    loss = ranking_loss(logits, gold)
    if multi_label:
        each = nn.functional.binary_cross_entropy_with_logits(logits, gold.float(), reduction="none")
        loss = (1 - _YES_OR_NO_WEIGHT) * loss + _YES_OR_NO_WEIGHT * each.sum(dim=1) * gold.any(dim=1)
    return loss


def term_loss(logits: Tensor, terms: Tensor, ordinal: bool) -> Tensor:
    loss = nn.functional.cross_entropy(logits, terms, ignore_index=-1, reduction="none")
    if ordinal:
        # The squared gap between the two cumulative distributions grows with the distance from the right class.
        reached = torch.arange(TERM_CLASS_COUNT, device=terms.device) >= terms[:, None]
        loss = loss + ((logits.softmax(dim=1).cumsum(dim=1) - reached.float()) ** 2).sum(dim=1) * (terms >= 0)
    return loss


def judgment_loss(outputs: Outputs, cases: Sequence[Case], settings: NetworkSettings) -> Tensor:
    terms = torch.tensor([case.term for case in cases], device=outputs.term.device)
    loss = (
        label_loss(outputs.charge, [case.charges for case in cases], settings.multi_label)
        + label_loss(outputs.article, [case.articles for case in cases], settings.multi_label)
        + term_loss(outputs.term, terms, settings.ordinal_term)
    )
    for element, logits in outputs.elements.items():
        loss = loss + _ELEMENT_WEIGHT * label_loss(logits, [case.classes[element] for case in cases], False)
    if taught := [case.opinion for case in cases if case.opinion is not None]:
        gold = gold_mask([case.charges for case in cases], outputs.charge)
        loss = loss + settings.teacher_weight * distillation_loss(outputs, taught, gold)
    return loss.mean()


def evidence_loss(selection: Selection, cases: Sequence[Case]) -> Tensor:
    columns = [ELEMENTS.index(element) for element in selection.elements]
    targets = torch.zeros(selection.logits.shape)
    for row, case in enumerate(cases):
        targets[row, : len(case.evidence)] = torch.from_numpy(case.evidence[:, columns])
    targets = targets.to(selection.logits.device) * selection.allowed[..., None]
    wanted = targets > 0
    each = nn.functional.binary_cross_entropy_with_logits(selection.logits, wanted.float(), reduction="none")
    by_clause = (each * targets.abs()).sum(dim=1) / selection.allowed.sum(dim=1, keepdim=True).clamp(min=1).sqrt()
    # An analyst reads the best clause first, so it should be one of those wanted.
    known = selection.logits.masked_fill(targets == 0, EXCLUDED)
    best = known.logsumexp(dim=1) - known.masked_fill(~wanted, EXCLUDED).logsumexp(dim=1)
    return (by_clause + 0.5 * best * targets.amax(dim=1).clamp(min=0)).sum(dim=1).mean()


def rewards(outputs: Outputs, cases: Sequence[Case], selection: Selection, cost: float) -> Tensor:
    """[B, K]: one for the element's class, one for the article, less a cost for the share of clauses selected."""

    def right(logits: Tensor, gold: Sequence[Sequence[int]]) -> Tensor:
        return gold_mask(gold, logits).gather(1, logits.argmax(dim=1, keepdim=True)).float()

    share = selection.actions.sum(dim=1) / selection.allowed.sum(dim=1, keepdim=True).clamp(min=1)
    reward = right(outputs.article, [case.articles for case in cases]) - cost * share
    if outputs.elements:
        classes = [right(outputs.elements[e], [case.classes[e] for case in cases]) for e in selection.elements]
        reward = reward + torch.cat(classes, dim=1)
    return reward


def policy_loss(outputs: Outputs, cases: Sequence[Case], cost: float) -> Tensor:
    """REINFORCE, with the greedy selection's reward as the baseline. Without any reward it is zero."""
    explored = outputs.explored
    if explored is None or explored.selection is None or outputs.selection is None:
        return outputs.charge.new_zeros(())
    sampled = explored.selection
    advantage = rewards(explored, cases, sampled, cost) - rewards(outputs, cases, outputs.selection, cost)
    surprise = nn.functional.binary_cross_entropy_with_logits(sampled.logits, sampled.actions.float(), reduction="none")
    return (advantage * (surprise * sampled.allowed[..., None]).sum(dim=1)).sum(dim=1).mean()


def total_loss(outputs: Outputs, cases: Sequence[Case], settings: NetworkSettings) -> Tensor:
    loss = judgment_loss(outputs, cases, settings)
    if outputs.explored:
        loss = (loss + judgment_loss(outputs.explored, cases, settings)) / 2
    if isinstance(settings, CeenSettings) and outputs.selection:
        loss = loss + settings.reward_weight * policy_loss(outputs, cases, settings.selection_cost)
        loss = loss + settings.evidence_weight * evidence_loss(outputs.selection, cases)
    return loss
