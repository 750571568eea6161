"""A recipe's members and their decoder, and how they go into a bundle and come back."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import nn

from predictor import bundle
from predictor.decoding import Decoder, Scores
from predictor.documents import Document, text_options
from predictor.label_space import LabelSpace
from predictor.networks.ceen import Ceen
from predictor.networks.clause_encoder import LstmClauseEncoder
from predictor.networks.dpcnn import Dpcnn
from predictor.networks.ngrams import Corrections, Ngrams
from predictor.networks.outputs import Outputs, Selection
from predictor.networks.precision import mixed_precision
from predictor.networks.transformer_encoder import TransformerClauseEncoder
from predictor.settings import Recipe, as_options, with_options
from predictor.vocabulary import Vocabulary

_BATCH_TOKENS = 12_000


def best_device() -> torch.device:
    return torch.device("cuda", torch.cuda.current_device()) if torch.cuda.is_available() else torch.device("cpu")


class Reading(NamedTuple):
    members: list[Outputs]
    selections: list[Selection] | None  # by document, from the member that selects clauses
    scores: Scores


class Model(nn.Module):
    def __init__(
        self, recipe: Recipe, labels: LabelSpace, vocabulary: Vocabulary, encoder: dict[str, Any] | None = None
    ) -> None:
        """`encoder` describes CEEN's pretrained encoder, if it has one."""
        super().__init__()
        self.recipe, self.labels, self.vocabulary, self.encoder = recipe, labels, vocabulary, encoder
        self.text_options = text_options(recipe.text, labels.catalog)
        self.members = nn.ModuleDict({name: self.new_member(name) for name in recipe.members})
        self.corrections = Corrections(labels)
        self.decoder = Decoder(labels, len(recipe.members), recipe.decoding)

    def new_member(self, name: str) -> nn.Module:
        recipe = self.recipe
        if name == "ngrams":
            return Ngrams(self.labels, recipe.ngrams.longest)
        if name == "dpcnn":
            return Dpcnn(self.vocabulary, recipe.words.size, self.labels, recipe.dpcnn)
        encoder = (
            TransformerClauseEncoder(self.encoder, len(recipe.ceen.elements))
            if self.encoder
            else LstmClauseEncoder(self.vocabulary, recipe.words.size, recipe.ceen)
        )
        return Ceen(encoder, encoder.size, self.labels, recipe.ceen)

    @torch.no_grad()
    def run(self, documents: Sequence[Document]) -> Reading:
        runs = [self._run_member(name, documents) for name in self.members]
        members = [outputs for outputs, _ in runs]
        selections = next((selections for _, selections in runs if selections), None)
        return Reading(members, selections, self.decoder.fuse(members, self.corrections(documents)))

    def _run_member(self, name: str, documents: Sequence[Document]) -> tuple[Outputs, list[Selection] | None]:
        member = self.members[name]
        if isinstance(member, Ngrams):
            return member(documents), None
        with mixed_precision(next(member.parameters()).device, getattr(self.recipe, name).mixed_precision):
            return run_member(member, documents)

    def move_networks(self, device: torch.device) -> None:
        for member in self.members.values():
            if not isinstance(member, Ngrams):
                member.to(device)

    def round_members(self) -> None:
        """To the half precision that a bundle stores, so that what is fitted and scored is what gets saved."""
        for tensor in self.members.state_dict().values():
            if tensor.is_floating_point():
                tensor.copy_(tensor.half())

    def save(self, path: Path, manifest: Mapping[str, Any], hashes: Iterable[str]) -> None:
        weights = {
            name: (tensor.half() if tensor.is_floating_point() and name.startswith("members.") else tensor)
            .cpu()
            .contiguous()
            for name, tensor in self.state_dict().items()
        }
        description = {
            "charges": self.labels.charges,
            "articles": self.labels.articles,
            "charge_cases": dict(zip(self.labels.charges, self.decoder.charge_cases.int().tolist(), strict=True)),
            "settings": as_options(self.recipe),
        }
        files = {
            bundle.WEIGHTS: safetensors.torch.save(weights),
            bundle.CATALOG: bundle.to_json(self.labels.catalog),
            bundle.VOCABULARY: bundle.to_json(asdict(self.vocabulary)),
            bundle.HASHES: bundle.to_json(sorted(hashes)),
        }
        if self.encoder:
            files[bundle.ENCODER] = bundle.to_json(self.encoder)
        bundle.write_bundle(path, {**manifest, **description}, files)

    @classmethod
    def load(cls, path: Path) -> "Model":
        manifest = bundle.read_manifest(path)
        try:
            recipe = with_options(Recipe("", ()), manifest["settings"])
            catalog = json.loads(bundle.read_file(path, bundle.CATALOG))
            vocabulary = Vocabulary(**json.loads(bundle.read_file(path, bundle.VOCABULARY)))
            encoder = (
                json.loads(bundle.read_file(path, bundle.ENCODER)) if bundle.ENCODER in manifest["files"] else None
            )
            model = cls(recipe, LabelSpace(manifest["charges"], manifest["articles"], catalog), vocabulary, encoder)
            model.load_state_dict(safetensors.torch.load(bundle.read_file(path, bundle.WEIGHTS)))
        except (AttributeError, KeyError, TypeError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
            raise bundle.BundleError(f"The model in {path} does not fit its manifest: {error}") from error
        return model.eval()


def like_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices in batches that waste little on padding, and stay within a budget of tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * max(lengths[index], 100) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@torch.no_grad()
def run_member(member: nn.Module, documents: Sequence[Document]) -> tuple[Outputs, list[Selection] | None]:
    """A member's logits on the CPU, in the documents' order, and each document's selection where it makes one."""
    batches = list(like_lengths([document.length for document in documents]))
    parts: list[Outputs] = [member([documents[index] for index in batch]) for batch in batches]
    restore = torch.tensor([index for batch in batches for index in batch]).argsort()

    def joined(tensors: Iterable[torch.Tensor]) -> torch.Tensor:
        return torch.cat(list(tensors)).cpu()[restore]

    outputs = Outputs(
        joined(part.charge for part in parts),
        joined(part.article for part in parts),
        joined(part.term for part in parts),
        {element: joined(part.elements[element] for part in parts) for element in parts[0].elements},
    )
    selections = [
        Selection(made.elements, *case)
        for part in parts
        if (made := part.selection)
        for case in zip(made.logits.cpu(), made.allowed.cpu(), made.actions.cpu(), strict=True)
    ]
    return outputs, [selections[index] for index in restore.tolist()] if selections else None
