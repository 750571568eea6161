"""CEEN's word level on a pretrained encoder: each clause is read at a [CLS] of its own."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from predictor.documents import Document
from predictor.networks.layers import integers, length_mask, padded, rounded_up
from predictor.settings import SettingError

_LONGEST_WINDOW = 512


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        raise SettingError("A pretrained encoder needs the `bert` extra: pip install 'legalai[bert]'.") from error
    return transformers


def fetch_encoder(name: str, placeholders: Sequence[str]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """A description that builds the encoder with no download, and its pretrained weights."""
    transformers = _transformers()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        pretrained = transformers.AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise SettingError(f"The encoder {name} cannot be loaded: {error}") from error
    if tokenizer.cls_token_id is None:
        raise SettingError(f"{name} is not an encoder with a [CLS] token.")
    tokenizer.add_tokens(list(placeholders))
    pretrained.resize_token_embeddings(max(len(tokenizer), pretrained.config.vocab_size), mean_resizing=False)
    description = {
        "config": json.loads(pretrained.config.to_json_string()),
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "cls": tokenizer.cls_token_id,
    }
    return description, pretrained.state_dict()


class TransformerClauseEncoder(nn.Module):
    def __init__(self, description: dict[str, Any], elements: int) -> None:
        super().__init__()
        transformers = _transformers()
        from tokenizers import Tokenizer

        config = transformers.AutoConfig.for_model(**description["config"])
        self.transformer = transformers.AutoModel.from_config(config)
        self.size: int = config.hidden_size
        self._tokenizer = Tokenizer.from_str(description["tokenizer"])
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._cls, self._elements = description["cls"], elements
        self._window = min(_LONGEST_WINDOW, config.max_position_embeddings - 2)  # RoBERTa keeps two for itself

    def forward(self, documents: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """As `LstmClauseEncoder`. A clause longer than a window is read in parts, and is their mean."""
        windows: list[list[int]] = []
        starts: list[tuple[int, int, int]] = []  # the clause, window and position of each [CLS]
        count = 0
        for document in documents:
            windows.append([])
            for clause in document.clauses:
                tokens = self._tokenizer.encode("".join(clause), add_special_tokens=False).ids
                for first in range(0, max(len(tokens), 1), self._window - 1):
                    part = [self._cls, *tokens[first : first + self._window - 1]]
                    if len(windows[-1]) + len(part) > self._window:
                        windows.append([])
                    starts.append((count, len(windows) - 1, len(windows[-1])))
                    windows[-1] += part
                count += 1
        device = self.transformer.device
        width = min(rounded_up(max(map(len, windows))), self._window)
        lengths = integers(map(len, windows), device)
        indices = padded(integers(chain.from_iterable(windows), device), lengths, width)
        states = self.transformer(input_ids=indices, attention_mask=length_mask(lengths, width)).last_hidden_state
        owners, rows, positions = torch.tensor(starts, device=device).T
        clauses = states.new_zeros(count, self.size).index_add(0, owners, states[rows, positions])
        clauses = clauses / owners.bincount()[:, None]
        return clauses[:, None].expand(-1, self._elements, -1), clauses
