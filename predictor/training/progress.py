"""What a run tells whoever started it."""

import time
from collections.abc import Callable, Mapping
from typing import Any

Event = dict[str, Any]


class TrainingError(Exception):
    """A run that cannot go on, with a cause that an admin can act on."""


class Progress:
    """Turns each step's own fraction into the whole run's."""

    def __init__(self, emit: Callable[[Event], None], costs: Mapping[str, float]) -> None:
        self.emit = emit
        self._costs = costs
        self._last = ("", 0.0)

    def report(self, step: str, fraction: float) -> None:
        now = time.monotonic()
        if step == self._last[0] and now - self._last[1] < 1 and fraction < 1:
            return
        self._last = (step, now)
        steps = list(self._costs)
        done = sum(self._costs[earlier] for earlier in steps[: steps.index(step)]) + self._costs[step] * min(
            fraction, 1
        )
        stage = step if step in ("preparing", "vectors", "fitting") else "training"
        self.emit({"event": "progress", "stage": stage, "fraction": round(done / sum(self._costs.values()), 4)})
