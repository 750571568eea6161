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


if __name__ == "__main__":
    parent = int(sys.argv[1])
    threading.Thread(target=_follow, args=[parent], daemon=True).start()
    try:
        sys.exit(main(sys.argv[2:]))
    finally:
        if sys.platform != "win32" and os.getppid() != parent:  # a broken pipe told us first
            _end_group()
