"""Exact substring search over facts, on an index of character pairs.

Most Chinese queries are two characters long, which trigram indexes cannot serve.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

# FTS5 would split on ASCII punctuation and fold ASCII case, so ASCII moves to a private-use plane.
_OUT_OF_ASCII = 0xF0000
_SAMPLE = 200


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


class Matches:
    """The ids of all cases that contain `query`, in order, for a paginator. A join would cost more than the search."""

    def __init__(self, query: str) -> None:
        self._statement, self._parameters = _matching(query)

    def __len__(self) -> int:
        return _numbers(f"SELECT count(*) FROM ({self._statement}) AS found", self._parameters)[0]

    def __getitem__(self, page: slice) -> list[int]:
        statement = f"SELECT * FROM ({self._statement}) AS found ORDER BY 1 LIMIT %s OFFSET %s"
        return _numbers(statement, [*self._parameters, page.stop - page.start, page.start])


def _matching(query: str) -> tuple[str, list[Any]]:
    """A statement that gives the ids, and its parameters."""
    *pairs, last = _pairs(query).split(" ")
    if connection.vendor == "sqlite":
        phrase = f'"{" ".join(pairs)}"' if pairs else f'"{last[0]}" *'
        return "SELECT rowid FROM annotation_search WHERE annotation_search MATCH %s", [phrase]
    terms = " & ".join(f"'{pair}'" for pair in pairs) if pairs else f"'{last[0]}':*"
    # The planner overlooks the cost of reading stored pairs. Hiding the terms and the order keeps it on the index.
    found = "SELECT case_id FROM annotation_search WHERE pairs @@ (SELECT %s::tsquery) OFFSET 0"
    if len(pairs) <= 1:
        return found, [terms]
    # A tsvector's positions stop at 16,383, so it cannot prove that the pairs are adjacent.
    checked = "SELECT id FROM annotation_case WHERE strpos(fact, %s) > 0"
    return (checked, [query]) if _is_common(query) else (f"{checked} AND id = ANY(ARRAY({found}))", [query, terms])


def _is_common(query: str) -> bool:
    """Whether half of the latest cases contain it. Reading every fact then beats fetching the matches one by one."""
    latest = f"SELECT fact FROM annotation_case ORDER BY id DESC LIMIT {_SAMPLE}"
    [matches] = _numbers(f"SELECT count(*) FROM ({latest}) AS latest WHERE strpos(fact, %s) > 0", [query])
    return matches >= _SAMPLE / 2


def _numbers(statement: str, parameters: list[Any]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return [number for (number,) in cursor.fetchall()]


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
