from collections.abc import Iterator
from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)

CHUNK_SIZE = 500
_IDS_AHEAD = 100_000


def in_chunks(rows: QuerySet[Row], size: int = CHUNK_SIZE) -> Iterator[list[Row]]:
    """Rows in key order. Unlike `iterator()`, it keeps no cursor open, so the caller may write between chunks."""
    ordered = rows.order_by("pk")
    chunk = list(ordered[:size])
    while chunk:
        last = chunk[-1].pk
        yield chunk
        chunk = list(ordered.filter(pk__gt=last)[:size])


def ids_in_chunks(rows: QuerySet[Row]) -> Iterator[list[int]]:
    """For reading. It looks far ahead, since a search runs in full however few of its rows are asked for."""
    ordered = rows.order_by("pk").values_list("pk", flat=True)
    ids = list(ordered[:_IDS_AHEAD])
    while ids:
        yield from (ids[start : start + CHUNK_SIZE] for start in range(0, len(ids), CHUNK_SIZE))
        ids = list(ordered.filter(pk__gt=ids[-1])[:_IDS_AHEAD])
