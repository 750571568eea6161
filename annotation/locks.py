"""Locks for writes whose rule spans rows that may not exist yet."""

from enum import IntEnum

from django.db import connection


class Lock(IntEnum):
    ACCOUNTS = 1
    CATALOG = 2
    CASES = 3
    LIVE_MODEL = 4


def hold(lock: Lock) -> None:
    """Hold `lock` until the transaction ends. SQLite's transactions already run one at a time."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock.value])
