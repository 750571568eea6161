"""A slow, accurate model's opinion of each training case, which the networks learn from beside the labels."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from predictor.documents import read_documents
from predictor.label_space import LabelSpace
from predictor.labels import TERM_CLASS_COUNT
from predictor.model import Model, best_device
from predictor.networks.outputs import EXCLUDED, Outputs
from predictor.schema import Fact
from predictor.training.progress import TrainingError

# Logits for each term class, then for each of the student's charges; EXCLUDED where the teacher cannot tell.
Opinion = NDArray[np.float16]

_CHUNK = 512
_TEMPERATURE = 2.0


def opinions(teacher: Path, facts: Iterable[Fact], labels: LabelSpace, cache: Path | None) -> Iterator[Opinion]:
    model = Model.load(teacher)
    model.move_networks(best_device())
    columns = torch.tensor([model.labels.charge_index.get(charge, -1) for charge in labels.charges])
    if int((columns >= 0).sum()) < 2:
        raise TrainingError(f"The teacher in {teacher} knows fewer than two of the charges to be learnt.")
    # Cut as in its own training: a pretrained encoder would spend most of its time on a few long facts.
    longest = (model.recipe.ceen if "ceen" in model.members else model.recipe.dpcnn).max_tokens
    whole = read_documents(facts, model.text_options, cache_dir=cache)
    documents = (document.only(document.clauses_within(longest)) for document in whole)
    while chunk := list(islice(documents, _CHUNK)):
        scores = model.run(chunk).scores
        term = scores.term.masked_fill(~model.decoder.knows_term, EXCLUDED)
        yield from torch.cat([term, scores.charge[:, columns].masked_fill(columns < 0, EXCLUDED)], dim=1).half().numpy()


def distillation_loss(outputs: Outputs, taught: Iterable[Opinion], charges: Tensor) -> Tensor:
    """`charges` marks the gold ones. A teacher that does not know a case's charge has nothing to say about it."""
    logits = torch.from_numpy(np.stack(list(taught))).to(outputs.charge)
    term, charge = logits[:, :TERM_CLASS_COUNT], logits[:, TERM_CLASS_COUNT:]
    competent = ~(charges & (charge == EXCLUDED)).any(dim=1)
    return ((_divergence(outputs.term, term) + _divergence(outputs.charge, charge)) * competent).mean()


def _divergence(student: Tensor, teacher: Tensor) -> Tensor:
    """[B], over the labels that the teacher knows."""
    learnt = (student.masked_fill(teacher == EXCLUDED, EXCLUDED) / _TEMPERATURE).log_softmax(dim=1)
    wanted = (teacher / _TEMPERATURE).softmax(dim=1)
    return nn.functional.kl_div(learnt, wanted, reduction="none").sum(dim=1) * _TEMPERATURE**2
