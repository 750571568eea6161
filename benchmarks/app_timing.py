"""One clock, one HTTP client and one memory gauge, for LegalAI and for its peer."""

import json
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import psutil

from tests.services import wait_until

MOST_REPEATS, FEWEST_REPEATS, ENOUGH_SECONDS = 30, 3, 3


@dataclass
class Figures:
    """What one product gave at one size, by row: seconds, or megabytes for the rows on memory."""

    name: str
    size: int
    skipped: Collection[str]
    values: dict[str, float] = field(default_factory=dict)
    failed: bool = False

    def record(self, row: str, value: float) -> None:
        self.values[row] = value
        print(f"{self.name}, {self.size:,} cases, {row}: {in_words(row, value)}", file=sys.stderr, flush=True)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A failure leaves its figures out, and the run goes on."""
        try:
            yield
        except Exception:
            self.failed = True
            traceback.print_exc()

    def median(self, row: str, action: Callable[[int], object], check: Callable[[Any], object] | None = None) -> None:
        """`action` gets a new number each time. Its first call is not timed, and `check` must accept that reply."""
        with self.attempt():
            reply = action(0)
            if check and not check(reply):
                raise RuntimeError(f"{self.name} gave a wrong answer for “{row}”: {str(reply)[:300]}")
            seconds: list[float] = []
            while len(seconds) < FEWEST_REPEATS or (len(seconds) < MOST_REPEATS and sum(seconds) < ENOUGH_SECONDS):
                started = time.perf_counter()
                action(len(seconds) + 1)
                seconds.append(time.perf_counter() - started)
            self.record(row, statistics.median(seconds))

    @contextmanager
    def once(self, row: str, pid: int) -> Iterator[None]:
        """Times the block, and samples the resident memory of the process with that id."""
        peak, stop = 0, threading.Event()

        def sample() -> None:
            nonlocal peak
            while not stop.wait(0.05):
                with suppress(psutil.Error):
                    peak = max(peak, psutil.Process(pid).memory_info().rss)

        threading.Thread(target=sample, daemon=True).start()
        started = time.perf_counter()
        try:
            yield
        finally:
            stop.set()
        self.record(row, time.perf_counter() - started)
        self.record(f"{row}, peak memory", peak / 2**20)

    def spread(self, number: int) -> int:
        """A case's id for each call of an action, spread over the archive."""
        return 1 + number * self.size // (MOST_REPEATS + 1)


def in_words(row: str, value: float) -> str:
    if row.endswith("memory"):
        return f"{value:,.0f} MB"
    return f"{value:,.1f} s" if value >= 2 else f"{value * 1000:,.{int(value < 0.1)}f} ms"


@dataclass
class Client:
    """A new loopback connection for each request, so that no server is charged for a delayed acknowledgement."""

    port: int
    headers: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def open(self, path: str, body: bytes | None = None, method: str = "", **query: Any) -> Iterator[HTTPResponse]:
        headers = self.headers | {"Content-Type": "application/json", "Connection": "close"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=1800)) as connection:
            connection.request(method or ("POST" if body else "GET"), f"{path}?{urlencode(query)}", body, headers)
            reply = connection.getresponse()
            if reply.status not in (200, 201):
                raise RuntimeError(f"{path}: {reply.status} {reply.read(300).decode(errors='replace')}")
            yield reply

    def get(self, path: str, **query: Any) -> bytes:
        with self.open(path, **query) as reply:
            return reply.read()

    def send(self, path: str, body: object, method: str = "POST", **query: Any) -> Any:
        with self.open(path, json.dumps(body).encode(), method, **query) as reply:
            return json.load(reply)


@contextmanager
def server(
    command: Sequence[str], env: Mapping[str, str], cwd: Path, log: Path, ready: Callable[[], object]
) -> Iterator[tuple[int, float]]:
    """Gives the server's process id and the seconds until `ready` first got through."""

    def answers() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"The server stopped: {log.read_text()[-1000:]}")
        with suppress(ConnectionError):
            ready()
            return True
        return False

    with log.open("w") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    try:
        wait_until(answers, "the server", pause=0.02)
        yield process.pid, time.perf_counter() - started
    finally:
        for stop_signal in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, stop_signal)
                process.wait(30)


def wait_until_idle(pid: int) -> None:
    """A server that has just started may still be loading its model and its workers."""

    def used() -> float:
        root = psutil.Process(pid)
        return sum(sum(each.cpu_times()[:2]) for each in (root, *root.children(recursive=True)))

    def idle() -> bool:
        with suppress(psutil.NoSuchProcess):
            before = used()
            time.sleep(1.5)
            return used() - before < 0.08
        return False

    wait_until(idle, "the server to be idle", pause=0)
