"""Locks for writes whose rule spans rows that may not exist yet."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from filelock import FileLock, Timeout


class Lock(IntEnum):
    ACCOUNTS = 1
    CATALOG = 2
    CASES = 3
    LIVE_MODEL = 4
    STORAGE = 5  # a backup, a restore, and whoever discards stored folders


class BusyError(Exception):
    pass


def hold(lock: Lock) -> None:
    """Hold `lock` until the transaction ends. SQLite's transactions already run one at a time."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock.value])


@contextmanager
def holding(lock: Lock, *, wait: bool = True) -> Iterator[None]:
    """Hold `lock` across transactions, against every host. Without `wait`, raises `BusyError` if another has it."""
    if connection.vendor == "sqlite":
        try:
            held = FileLock(settings.HOME / f"{lock.name.lower()}.lock").acquire(blocking=wait)
        except Timeout as error:
            raise BusyError from error
        with held:
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", [lock.value])
        if cursor.fetchone()[0] is False:
            raise BusyError
    try:
        yield
    finally:
        with suppress(DatabaseError), connection.cursor() as cursor:  # a lost connection has released it
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock.value])
