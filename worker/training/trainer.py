"""Runs `python -m predictor` and relays its events. A crash or a lack of memory there spares the worker."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import predictor
from worker.jobs.attempt import Attempt, JobError
from worker.models import Stage

_NICENESS = 10  # pages stay quick while a laptop trains


def run_predictor(attempt: Attempt, arguments: Sequence[str], scratch: Path, share: float) -> None:
    """Its progress fills `share` of the job's bar."""
    for event in _events(arguments, scratch / "stderr.txt", attempt.check):
        if (kind := event.pop("event")) == "progress":
            attempt.report(Stage(event["stage"]), event["fraction"] * share)
        elif kind == "epoch":
            # A run that resumes may repeat epochs.
            earlier = attempt.job.result["epochs"]
            kept = [each for each in earlier if each["member"] != event["member"] or each["epoch"] < event["epoch"]]
            attempt.save_result(epochs=[*kept, event])


def _events(arguments: Sequence[str], log_path: Path, check: Callable[[], None]) -> Iterator[dict[str, Any]]:
    """`check` is called at least twice a second; if it raises, the training process is killed."""
    with log_path.open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "worker.training.tethered", str(os.getpid()), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=Path(predictor.__file__).parents[1],  # so that a folder named "predictor" elsewhere is not run
            env=os.environ | {"TMPDIR": str(log_path.parent)},
            process_group=0,  # with the segmenter's processes, so that one signal ends them all
        )
    try:
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_relay, args=[process.stdout, lines], daemon=True).start()
        # The pipe's end is no signal: the segmenter's processes keep it open if their parent is killed.
        quiet_since_exit = False
        while not quiet_since_exit:
            check()
            exited = process.poll() is not None
            try:
                event = json.loads(lines.get(timeout=0.5))
            except queue.Empty:
                quiet_since_exit = exited
                continue
            if event["event"] == "error":
                raise JobError(event["message"])
            yield event
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):  # all have ended; macOS gives the second error
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    if process.returncode < 0:
        raise JobError(f"Training was killed by signal {-process.returncode}. The machine may have run out of memory.")
    if process.returncode:
        last_line = log_path.read_text(errors="replace").strip().rpartition("\n")[2]
        raise JobError(f"Training stopped with exit status {process.returncode}: {last_line}")


def _relay(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        for line in stream:
            if line.endswith(b"\n"):
                lines.put(line)
