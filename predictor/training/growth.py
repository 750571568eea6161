"""Carries a trained model over to a catalog and labels that have grown."""

from collections.abc import Sequence

import torch
from torch import Tensor

from predictor.label_space import LabelSpace
from predictor.model import Model
from predictor.networks.ceen import Ceen
from predictor.networks.heads import JudgmentHeads
from predictor.networks.ngrams import GramWeights, Ngrams
from predictor.sentencing import FEATURE_COUNT

# A new charge starts this far behind its kin, so that it wins only where corrections lift it.
_NEWCOMER_HANDICAP = 2.0


@torch.no_grad()
def grown(base: Model, labels: LabelSpace, kin: Tensor) -> Model:
    """New charges come after the old ones. `kin` [new, old] mixes old charges into each new one's starting weights."""
    model = Model(base.recipe, labels, base.vocabulary, base.encoder)
    state, fresh = dict(base.state_dict()), model.state_dict()
    charges = torch.cat([torch.eye(len(base.labels.charges)), kin])
    articles = _by_name(base.labels.articles, labels.articles)
    newcomers = len(kin)

    for path, module in base.named_modules():
        if isinstance(module, JudgmentHeads):
            for name, layer, mixture in (("charge", module.charge, charges), ("article", module.article, articles)):
                # The traits follow the catalog, so what they have learnt moves into each label's own weights.
                state[f"{path}.{name}.own.weight"] = mixture @ layer.weight
                state[f"{path}.{name}.own.bias"] = mixture @ layer.own.bias
                state[f"{path}.{name}.trait_vectors"] = fresh[f"{path}.{name}.trait_vectors"]
            state[f"{path}.charge.own.bias"][len(charges) - newcomers :] -= _NEWCOMER_HANDICAP
            if module.circumstances is not None:
                features, by_charge = module.circumstances.weight.tensor_split([FEATURE_COUNT], dim=1)
                state[f"{path}.circumstances.weight"] = torch.cat([features, by_charge @ charges.T], dim=1)
        if isinstance(module, Ceen):
            for index, element in enumerate(module.settings.elements):
                classes = _by_name(base.labels.classes[element], labels.classes[element])
                for key in (f"{path}.elements.{index}.discriminator.1.{part}" for part in ("weight", "bias")):
                    state[key] = classes @ state[key]
        if isinstance(module, GramWeights):
            state[f"{path}.scale"] = torch.cat([module.scale, torch.ones(newcomers)])
        if isinstance(module, Ngrams):
            state[f"{path}.bias"] = torch.cat([module.bias, module.bias.median().repeat(newcomers)])
    state["decoder.charge_cases"] = torch.cat([base.decoder.charge_cases, torch.zeros(newcomers)])
    model.load_state_dict(state)
    return model.eval()


def _by_name(old: Sequence[str], new: Sequence[str]) -> Tensor:
    """[new, old]: a known name keeps its weights, and an unknown one starts as the average."""
    same = torch.tensor([[float(name == known) for known in old] for name in new])
    return torch.where(same.any(dim=1, keepdim=True), same, 1 / len(old))
