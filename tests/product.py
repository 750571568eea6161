"""The product as a user runs it: the `legalai` command on a home of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]


class Server(NamedTuple):
    url: str
    password_link: str
    process: subprocess.Popen


class Home:
    def __init__(self, folder, command=(sys.executable, "-m", "legalai"), cwd=CHECKOUT, **variables):
        self.folder, self.command, self.cwd = folder, command, cwd
        own = {"LEGALAI_HOME": str(folder), "DATABASE_URL": "", "OMP_NUM_THREADS": "1"}
        self.env = os.environ | own | variables

    def run(self, *arguments, status=0):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], capture_output=True, text=True, env=self.env, cwd=self.cwd
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    @contextmanager
    def serving(self):
        """For a home where no admin has a password yet."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [*self.command, "serve", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.env, cwd=self.cwd) as process:
            try:
                url, link = (process.stdout.readline().split()[-1] for _ in range(2))
                urllib.request.urlopen(f"{url}healthz", timeout=60).close()
                yield Server(url.rstrip("/"), link, process)
            finally:
                process.send_signal(signal.SIGINT)
                process.wait(60)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time"
        time.sleep(0.2)
    return found
