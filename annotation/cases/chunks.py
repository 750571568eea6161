from collections.abc import Iterator
from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)

CHUNK_SIZE = 500


def in_chunks(rows: QuerySet[Row], size: int = CHUNK_SIZE) -> Iterator[list[Row]]:
    """Rows in key order. Unlike `iterator()`, it keeps no cursor open, so the caller may write between chunks."""
    ordered = rows.order_by("pk")
    chunk = list(ordered[:size])
    while chunk:
        last = chunk[-1].pk
        yield chunk
        chunk = list(ordered.filter(pk__gt=last)[:size])
