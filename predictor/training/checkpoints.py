"""Work that a stopped run leaves for the next one. A file's name is a digest of all that went into it."""

import hashlib
from pathlib import Path
from typing import Any

import torch


class Checkpoint:
    def __init__(self, folder: Path | None, name: str, *inputs: object) -> None:
        digest = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
        self.path = folder / f"{name}-{digest}.pt" if folder else None

    def load(self) -> Any:
        if self.path and self.path.exists():
            return torch.load(self.path, map_location="cpu", weights_only=True)
        return None

    def save(self, state: Any) -> None:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.path.with_suffix(".draft")
            torch.save(state, draft)
            draft.replace(self.path)
