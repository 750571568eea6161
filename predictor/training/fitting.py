"""Fits the members' weights, the calibration and the thresholds on the valid cases."""

from collections import Counter
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from predictor.decoding import Calibration, Decoder
from predictor.labels import term_class
from predictor.networks.outputs import Outputs
from predictor.scoring import cail_term_score
from predictor.training.corpus import Case
from predictor.training.losses import gold_mask, ranking_loss

# A pull towards the starting values, in units of one case's loss: it decides when there are few valid cases.
_PRIOR = 2.0
_CANDIDATES = 5
_THRESHOLDS = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.3, 0.7)


def fit_months(decoder: Decoder, months: Counter[int]) -> None:
    """For each term class, the number of months that would have scored best on the training cases."""
    decoder.knows_term.fill_(bool(months))
    for index in {term_class(value) for value in months}:
        own = {value: count for value, count in sorted(months.items()) if term_class(value) == index}
        points = {v: sum(count * cail_term_score(gold, v) for gold, count in own.items()) for v in own}
        decoder.typical_months[index] = max(own, key=lambda value: (points[value], own[value]))


def fit_decoder(decoder: Decoder, members: Sequence[Outputs], cases: Sequence[Case]) -> None:
    charges = gold_mask([case.charges for case in cases], members[0].charge)
    articles = gold_mask([case.articles for case in cases], members[0].article)
    terms = torch.tensor([case.term for case in cases])

    def fusion_loss() -> Tensor:
        scores = decoder.fuse(members, boosted=False)
        return (
            ranking_loss(scores.charge, charges).sum()
            # Capped, since some stored articles match none of the case's charges and no weight can mend that.
            + 0.2 * ranking_loss(scores.article, articles).clamp(max=6).sum()
            + nn.functional.cross_entropy(scores.term, terms, ignore_index=-1, reduction="sum")
        )

    if decoder.settings.fit_weights:
        _minimise(fusion_loss, list(decoder.parameters(recurse=False)))
    with torch.no_grad():
        scores = decoder.fuse(members)
    for calibration, fused, gold in (
        (decoder.charge_calibration, scores.charge, charges),
        (decoder.article_calibration, scores.article, articles),
    ):
        if (known := gold.any(dim=1)).any():
            _calibrate(calibration, fused[known], gold[known])


def _calibrate(calibration: Calibration, scores: Tensor, gold: Tensor) -> None:
    top = scores.topk(min(_CANDIDATES, scores.shape[1]), dim=1).indices
    right = gold.gather(1, top)

    def loss() -> Tensor:
        logits = calibration(scores).gather(1, top)
        return nn.functional.binary_cross_entropy_with_logits(logits, right.float(), reduction="sum")

    _minimise(loss, list(calibration.parameters()), prior=_PRIOR / 4)
    with torch.no_grad():
        chances = calibration(scores).gather(1, top).sigmoid()

    def micro_f1(threshold: float) -> float:
        chosen = chances > threshold
        chosen[:, 0] = True
        return float(2 * (chosen & right).sum() / (chosen.sum() + gold.sum()))

    calibration.threshold.fill_(max(_THRESHOLDS, key=micro_f1))


def _minimise(loss: Callable[[], Tensor], parameters: list[nn.Parameter], prior: float = _PRIOR) -> None:
    starts = [parameter.detach().clone() for parameter in parameters]
    optimizer = torch.optim.LBFGS(parameters, max_iter=40, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        value = loss() + prior * sum(((now - start) ** 2).sum() for now, start in zip(parameters, starts, strict=True))
        torch.autograd.backward(value)
        return value.detach()

    optimizer.step(closure)
