"""SQLite keeps no queue of writers: one that waits sleeps and tries again, so a busy import can win every time.

Here a writer passes a turnstile, and holds it until it has the write lock. An import that has just committed
therefore stands behind a review that is already waiting.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock, Timeout

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_POLL_SECONDS = 0.005
_LONGEST_TURN = 16  # writes; then a job's heartbeat gets its chance


class _Turnstile:
    """A process keeps it while more of its threads wait, or each review would wait for an import's chunk of its own."""

    def __init__(self, path: str) -> None:
        self._file = FileLock(path, thread_local=False)
        self._next = threading.Lock()
        self._waiting: set[int] = set()
        self._passed = 0

    @contextmanager
    def passing(self, patience: float) -> Iterator[None]:
        self._waiting.add(threading.get_ident())
        with self._next:
            self._waiting.discard(threading.get_ident())
            if not self._file.is_locked:
                self._file.acquire(timeout=patience, poll_interval=_POLL_SECONDS)
                self._passed = 0
            try:
                yield
            finally:
                self._passed += 1
                if not self._waiting or self._passed == _LONGEST_TURN:
                    self._file.release()


_turnstile = cache(_Turnstile)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(_WRITES):
            return execute(sql, *arguments)
        turnstile = _turnstile(f"{self.settings_dict['NAME']}-turn")
        try:
            with turnstile.passing(self.settings_dict["OPTIONS"]["timeout"]):
                return execute(sql, *arguments)
        except Timeout as error:
            raise OperationalError("database is locked") from error
