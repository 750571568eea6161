"""Trains one network."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn

from predictor.model import run_member
from predictor.networks.ceen import Ceen
from predictor.networks.layers import WordVectors
from predictor.networks.precision import half_type, mixed_precision
from predictor.settings import CeenSettings, NetworkSettings
from predictor.training import processes
from predictor.training.batches import batch_size, epoch_batches, varied
from predictor.training.checkpoints import Checkpoint
from predictor.training.corpus import Case, Corpus
from predictor.training.losses import total_loss
from predictor.training.progress import Progress, TrainingError

_WARM_UP_SHARE = 0.05
_AVERAGE_EVERY = 5
_AVERAGED_SHARE = 0.12  # of all steps: the moving average's time constant
_LARGEST_GRADIENT = 5.0


class _Loss(nn.Module):
    """The network and its loss as one module, from which DDP can tell the parameters that a step uses."""

    def __init__(self, network: nn.Module, settings: NetworkSettings, device: torch.device) -> None:
        super().__init__()
        self.network, self.settings, self.device = network, settings, device

    def forward(self, batch: Sequence[Case]) -> Tensor:
        """Weighted so that the mean over the processes is the whole batch's loss."""
        share = batch[processes.rank() :: processes.count()]
        cases = share or batch[:1]  # a process with no share must still take the step
        with mixed_precision(self.device, self.settings.mixed_precision):
            outputs = self.network([case.document for case in cases])
        return total_loss(outputs, cases, self.settings) * (len(share) * processes.count() / len(batch))


def train_network(
    name: str,
    network: nn.Module,
    corpus: Corpus,
    settings: NetworkSettings,
    seed: int,
    progress: Progress,
    checkpoint: Checkpoint,
) -> None:
    device = next(network.parameters()).device
    optimizer = _optimizer(network, settings)
    shared_loss = processes.synchronised(_Loss(network, settings, device))
    scaler = torch.amp.GradScaler(device.type, enabled=settings.mixed_precision and half_type(device) == torch.float16)
    parameters = list(network.parameters())
    average = [parameter.detach().clone() for parameter in parameters]
    tables = [module.table for module in network.modules() if isinstance(module, WordVectors)]
    finished = 0
    if saved := checkpoint.load():
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        _copy(saved["average"], average)
        finished = saved["epochs"]

    size = batch_size(len(corpus.train), settings)
    for epoch in range(finished, settings.epochs):
        # Seeded by epoch, so that a resumed run ends exactly as an unbroken one.
        shuffler = random.Random(f"{seed} {name} {epoch}")
        torch.manual_seed(shuffler.getrandbits(32) + processes.rank())
        batches = epoch_batches(corpus.lengths, size, shuffler)
        turn = _begin_epoch(network, settings, epoch)
        losses = []
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / settings.epochs
            rate = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE)) if settings.decay_rate else 1
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * rate * (turn in (None, group["role"]))
            cases = [varied(corpus.train[index], settings, shuffler) for index in batch]
            optimizer.zero_grad()
            loss = shared_loss(cases)
            if not torch.isfinite(loss):
                raise TrainingError(f"The loss of {name} became NaN or infinite in epoch {epoch + 1}.")
            torch.autograd.backward(scaler.scale(loss))
            if settings.adversarial_step and epoch and tables:
                with _pushed_uphill(tables[0], settings.adversarial_step):
                    torch.autograd.backward(scaler.scale(shared_loss(cases)))
            scaler.unscale_(optimizer)
            nn.utils.clip_grad_norm_(parameters, _LARGEST_GRADIENT)
            scaler.step(optimizer)
            scaler.update()
            if settings.averaging and step % _AVERAGE_EVERY == 0:
                pull = min(1, _AVERAGE_EVERY / (_AVERAGED_SHARE * done * settings.epochs * len(batches)))
                for kept, parameter in zip(average, parameters, strict=True):
                    kept.lerp_(parameter.detach(), pull)
            losses.append(loss.item())
            progress.report(name, done)
        if settings.averaging and epoch + 1 == settings.epochs:
            _copy(average, parameters)
        if processes.rank():
            continue
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "average": average}
        checkpoint.save({**state, "epochs": epoch + 1})
        with mixed_precision(device, settings.mixed_precision):
            progress.emit(epoch_event(name, epoch + 1, fmean(losses), network, corpus.valid))
    if isinstance(network, Ceen):
        network.warming_up = False
    network.eval()


@contextmanager
def _pushed_uphill(table: Tensor, distance: float) -> Iterator[None]:
    """Moves the word vectors the way that hurts most, so that the network learns not to hang on single words."""
    original = table.detach().clone()
    if table.grad is not None:
        table.data += (table.grad * (distance / table.grad.norm())).nan_to_num(0, 0, 0)
    yield
    table.data.copy_(original)


def epoch_event(name: str, epoch: int, loss: float, member: nn.Module, valid: Sequence[Case]) -> dict[str, Any]:
    scores: dict[str, float | None] = dict.fromkeys(("charge_top1", "article_top1", "term_accuracy"))
    if valid:
        outputs, _ = run_member(member.eval(), [case.document for case in valid])
        scores["charge_top1"] = _top1(outputs.charge, [case.charges for case in valid])
        scores["article_top1"] = _top1(outputs.article, [case.articles for case in valid])
        scores["term_accuracy"] = _top1(outputs.term, [[case.term] if case.term >= 0 else [] for case in valid])
    return {"event": "epoch", "member": name, "epoch": epoch, "loss": round(loss, 4), **scores}


def _top1(logits: Tensor, gold: Sequence[Sequence[int]]) -> float | None:
    hits = [best in labels for best, labels in zip(logits.argmax(dim=1).tolist(), gold, strict=True) if labels]
    return round(fmean(hits), 4) if hits else None


def _begin_epoch(network: nn.Module, settings: NetworkSettings, epoch: int) -> str | None:
    """Which role learns in this epoch, where they take turns."""
    network.train()
    if not (isinstance(network, Ceen) and isinstance(settings, CeenSettings)):
        return None
    since = epoch - min(settings.warm_up_epochs, settings.epochs - 1)
    network.warming_up = since < 0
    if not (settings.alternate and settings.extractor):
        return None
    return "agent" if since >= 0 and since % 2 == 0 and epoch > 0 else "network"


def _optimizer(network: nn.Module, settings: NetworkSettings) -> torch.optim.AdamW:
    groups: dict[tuple[str, float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        role, peak = "network", settings.learning_rate
        if isinstance(settings, CeenSettings) and ".agent." in name:
            role, peak = "agent", settings.agent_learning_rate
        elif isinstance(settings, CeenSettings) and ".transformer." in name:
            peak = settings.encoder_learning_rate
        groups.setdefault((role, peak, settings.weight_decay * (parameter.ndim > 1)), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": own, "role": role, "peak": peak, "weight_decay": decay}
            for (role, peak, decay), own in groups.items()
        ],
        fused=True,
    )


@torch.no_grad()
def _copy(sources: Sequence[Tensor], targets: Sequence[Tensor]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.copy_(source)
