"""Training in several processes, as `torchrun` starts them. Each takes a share of every batch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import distributed, nn

# The others wait while the first process scores an epoch or fits the n-gram member.
_PATIENCE = timedelta(hours=12)


def rank() -> int:
    return int(os.environ.get("RANK", 0))


def count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


@contextmanager
def joined() -> Iterator[None]:
    if count() == 1:
        yield
        return
    if on_gpu := torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if on_gpu else "gloo", timeout=_PATIENCE)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def synchronised(module: nn.Module) -> nn.Module:
    """Averages the module's gradients over the processes."""
    if count() == 1:
        return module
    # The agents rest during the warm-up, and a pretrained encoder's pooler is never used.
    return nn.parallel.DistributedDataParallel(module, find_unused_parameters=True)
