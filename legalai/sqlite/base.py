"""SQLite keeps no queue of writers: one that waits sleeps and tries again, so a busy import can win every time.

Here a writer passes a turnstile, and holds it until it has the write lock. An import that has just committed
therefore stands behind a review that is already waiting.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock, Timeout

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_POLL_SECONDS = 0.005

# One thread per process polls the turnstile, and the next takes over at once, so waiting reviews pass together.
_next_in_process = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(_WRITES):
            return execute(sql, *arguments)
        turnstile = FileLock(f"{self.settings_dict['NAME']}-turn")
        patience = self.settings_dict["OPTIONS"]["timeout"]
        try:
            with _next_in_process, turnstile.acquire(timeout=patience, poll_interval=_POLL_SECONDS):
                return execute(sql, *arguments)
        except Timeout as error:
            raise OperationalError("database is locked") from error
