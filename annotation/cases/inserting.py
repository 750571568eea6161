"""Inserts many rows at once. `bulk_create` spends several times longer on building its SQL than the database on it."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import orjson
from django.db import connection, models

_MOST_PARAMETERS = 32_766 if sqlite3.sqlite_version_info >= (3, 32) else 999


def insert(rows: Sequence[models.Model]) -> None:
    """Rows of one model, with text, number, flag and JSON columns only. Automatic keys are not read back."""
    if not rows:
        return
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    target = f"{quote(meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    values = zip(*(_column(field, rows) for field in fields), strict=True)
    if connection.vendor == "sqlite":
        insert_values(target, ", ".join(["%s"] * len(fields)), list(values))
        return
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for each in values:
            copy.write_row(each)


def insert_values(target: str, template: str, rows: Sequence[Sequence[Any]]) -> None:
    """One statement for many rows. Unlike `executemany`, it leaves Python to other threads from start to end."""
    step = _MOST_PARAMETERS // template.count("%s")
    with connection.cursor() as cursor:
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            cursor.execute(f"INSERT INTO {target} VALUES {', '.join([f'({template})'] * len(some))}", [*chain(*some)])


def let_log_restart() -> None:
    """Call between large transactions. SQLite's log grows until it is copied back with no other write in between."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _column(field: "models.Field[Any, Any]", rows: Sequence[models.Model]) -> Iterable[Any]:
    values = map(attrgetter(field.attname), rows)
    if isinstance(field, models.JSONField):
        return (orjson.dumps(value, default=tuple).decode() for value in values)
    return map(str, values) if isinstance(field, models.CharField) and not field.null else values  # some are enums
