"""Exact substring search over facts, on an index of character pairs.

Most Chinese queries are two characters long, which trigram indexes cannot serve.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

# FTS5 would split on ASCII punctuation and fold ASCII case, so ASCII moves to a private-use plane.
_OUT_OF_ASCII = 0xF0000


def index_facts(facts: Iterable[tuple[int, str]]) -> None:
    if connection.vendor == "sqlite":
        _execute("INSERT INTO annotation_search (rowid, pairs) VALUES (%s, %s)", facts)
    else:
        _execute("INSERT INTO annotation_search VALUES (%s, array_to_tsvector(string_to_array(%s, ' ')))", facts)


def unindex_facts(facts: Iterable[tuple[int, str]]) -> None:
    if connection.vendor == "sqlite":
        # FTS5 keeps no text here, and must be told what it held.
        _execute("INSERT INTO annotation_search (annotation_search, rowid, pairs) VALUES ('delete', %s, %s)", facts)
    else:
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM annotation_search WHERE case_id = ANY(%s)", [[pk for pk, _ in facts]])


def containing(query: str) -> Q:
    """Selects the `CaseState`s whose fact contains `query`."""
    return Q(pk__in=RawSQL(*_matching(query)))


@dataclass(frozen=True)
class Matches:
    """The ids of all cases that contain `query`, in order, for a paginator. A join would cost more than the search."""

    query: str

    def __len__(self) -> int:
        return self._numbers("SELECT count(*) FROM ({}) AS found")[0]

    def __getitem__(self, page: slice) -> list[int]:
        return self._numbers("{} ORDER BY 1 LIMIT %s OFFSET %s", page.stop - page.start, page.start)

    def _numbers(self, around: str, *more: int) -> list[int]:
        statement, parameters = _matching(self.query)
        with connection.cursor() as cursor:
            cursor.execute(around.format(statement), [*parameters, *more])
            return [number for (number,) in cursor.fetchall()]


def _matching(query: str) -> tuple[str, list[Any]]:
    """A statement that gives the ids, and its parameters."""
    *pairs, last = _pairs(query).split(" ")
    if connection.vendor == "sqlite":
        phrase = f'"{" ".join(pairs)}"' if pairs else f'"{last[0]}" *'
        return "SELECT rowid FROM annotation_search WHERE annotation_search MATCH %s", [phrase]
    terms = " & ".join(f"'{pair}'" for pair in pairs) if pairs else f"'{last[0]}':*"
    found = "SELECT case_id FROM annotation_search WHERE pairs @@ %s::tsquery"
    if len(pairs) <= 1:
        return found, [terms]
    # A tsvector's positions stop at 16,383, so it cannot prove that the pairs are adjacent.
    return f"SELECT id FROM annotation_case WHERE id IN ({found}) AND strpos(fact, %s) > 0", [terms, query]


def _pairs(text: str) -> str:
    """Each character with the one after it, or with an end mark, set apart by spaces."""
    codes = np.frombuffer(f"{text}\0".encode("utf-32-le"), dtype="<u4")
    codes = np.where(codes < 128, codes + _OUT_OF_ASCII, codes)
    triples = np.full((len(text), 3), ord(" "), dtype="<u4")
    triples[:, 0], triples[:, 1] = codes[:-1], codes[1:]
    return triples.tobytes()[:-4].decode("utf-32-le")


def _execute(statement: str, facts: Iterable[tuple[int, str]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(case_id, _pairs(fact)) for case_id, fact in facts])
