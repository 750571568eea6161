"""Shares chunks of work among processes. Half of a prediction is Python, which threads cannot share."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from typing import TypeVar

import torch

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")

_MOST_PROCESSES = 4  # each loads the model


def process_count() -> int:
    return min(torch.get_num_threads(), _MOST_PROCESSES)


def map_in_processes(work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk]) -> Generator[_Result, None, None]:
    """In order, and reading only a few chunks ahead. Call it from an importable main module."""
    count = process_count()
    # Spawned, because the caller may hold threads or a CUDA context.
    pool = ProcessPoolExecutor(count, get_context("spawn"), _settle_in, (torch.get_num_threads() // count,))
    pending: deque[Future[_Result]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _settle_in(threads: int) -> None:
    torch.set_num_threads(threads)
    gc.set_threshold(50_000)  # a chunk makes many small objects and no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    if hasattr(os, "nice"):
        os.nice(10)  # a laptop's pages come first
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
