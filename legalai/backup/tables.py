"""Rows as plain values, which mean the same on SQLite and on PostgreSQL."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import orjson
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import AutoField, DateField, Model

from legalai.backup.archive import Table

# Sessions and login throttles belong to other apps and are left behind. The search index is built again.
OWN_APPS = ("annotation", "worker")
_CHUNK_SIZE = 500


def own_tables(apps: Apps) -> dict[str, type[Model]]:
    return {model._meta.db_table: model for model in apps.get_models() if model._meta.app_label in OWN_APPS}


@contextmanager
def frozen_database() -> Iterator[None]:
    """Every query sees the database as it was at one moment, and nobody else has to wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    _execute("BEGIN DEFERRED")  # `atomic` would take the write lock
    try:
        yield
    finally:
        connection.rollback()


def dump_table(model: type[Model], stream: IO[bytes]) -> Table:
    fields = model._meta.concrete_fields
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    count = 0
    for row in rows.iterator(_CHUNK_SIZE):
        stream.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return Table([str(field.column) for field in fields], count, _last_id(model))


def load_table(model: type[Model], table: Table, lines: Iterable[bytes]) -> None:
    """Plain INSERTs, since saving a model would stamp it with the present time."""
    database = transaction.get_connection()
    by_column = {field.column: field for field in model._meta.concrete_fields}
    fields = [by_column[column] for column in table.columns]
    quote = database.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, table.columns))}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    rows = (
        [
            field.get_db_prep_save(field.to_python(value) if isinstance(field, DateField) else value, database)
            for field, value in zip(fields, orjson.loads(line), strict=True)
        ]
        for line in lines
    )
    count = 0
    with database.cursor() as cursor:
        while chunk := list(islice(rows, _CHUNK_SIZE)):
            cursor.executemany(statement, chunk)
            count += len(chunk)
    if count != table.rows:
        raise ValueError(f"it has {count} rows where the manifest says {table.rows}")
    if table.last_id:
        _set_last_id(model, table.last_id)


def defer_foreign_keys() -> None:
    """On PostgreSQL, a migration that adds a foreign key has it checked at once for the rest of the transaction."""
    if connection.vendor == "postgresql":
        _execute("SET CONSTRAINTS ALL DEFERRED")


def drop_tables(names: Iterable[str]) -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    for name in names:
        _execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}")


def _last_id(model: type[Model]) -> int | None:
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return None
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        return _number(query, table, key.column)
    return _number("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", table)


def _set_last_id(model: type[Model], last_id: int) -> None:
    table = model._meta.db_table
    if connection.vendor == "postgresql":
        _execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", table, model._meta.pk.column, last_id)
    else:
        _execute("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last_id)


def _execute(statement: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def _number(query: str, *parameters: Any) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        number: int | None = cursor.fetchone()[0]
    return number
