"""`python -m predictor`, in a process group that ends if the worker is killed."""

import os
import signal
import sys
import threading
import time

from predictor.__main__ import main


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    _end_group()


def _end_group() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)


def _run(arguments: list[str]) -> int:
    processes = os.environ.get("LEGALAI_TRAINING_PROCESSES") or "1"
    if processes == "1" or arguments[0] != "train" or "RANK" in os.environ:
        return main(arguments)
    from torch.distributed.run import main as torchrun

    # torchrun gives each child a session of its own, so each is tethered in its turn.
    launch = ["--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", processes]
    torchrun([*launch, "-m", __spec__.name, str(os.getpid()), *arguments])
    return 0


if __name__ == "__main__":
    parent = int(sys.argv[1])
    threading.Thread(target=_follow, args=[parent], daemon=True).start()
    try:
        sys.exit(_run(sys.argv[2:]))
    finally:
        if sys.platform != "win32" and os.getppid() != parent:  # a broken pipe told us first
            _end_group()
