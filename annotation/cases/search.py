"""Exact substring search over facts, on an index of character pairs.

Most Chinese queries are two characters long, which trigram indexes cannot serve.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

from annotation.cases.inserting import insert_values

# FTS5 would split on ASCII punctuation and fold ASCII case, so ASCII moves to a private-use plane.
_OUT_OF_ASCII = 0xF0000
_SAMPLE = 200


def index_facts(facts: Iterable[tuple[int, str]]) -> None:
    index_pairs([(case_id, pairs_of(fact)) for case_id, fact in facts])


def index_pairs(rows: Sequence[tuple[int, str]]) -> None:
    """Each row is a case's id and the `pairs_of` its fact."""
    if connection.vendor == "sqlite":
        insert_values("annotation_search (rowid, pairs)", "%s, %s", rows)
        return
    with connection.cursor() as cursor:
        # GIN files new entries a pile at a time, and pays for each page that a pile touches.
        cursor.execute("SET LOCAL gin_pending_list_limit = '64MB'; SET LOCAL work_mem = '128MB'")
    insert_values("annotation_search", "%s, array_to_tsvector(string_to_array(%s, ' '))", rows)


def settle_index() -> None:
    """Call after indexing. Until then, each search on PostgreSQL also reads through the entries not yet filed."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL maintenance_work_mem = '128MB'")
            cursor.execute("SELECT gin_clean_pending_list('annotation_search_pairs')")


def unindex_facts(facts: Iterable[tuple[int, str]]) -> None:
    if connection.vendor == "sqlite":
        # FTS5 keeps no text here, and must be told what it held.
        rows = [(case_id, pairs_of(fact)) for case_id, fact in facts]
        insert_values("annotation_search (annotation_search, rowid, pairs)", "'delete', %s, %s", rows)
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
    *pairs, last = pairs_of(query).split(" ")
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


def pairs_of(text: str) -> str:
    """Each character with the one after it, or with an end mark, set apart by spaces."""
    codes = np.frombuffer(f"{text}\0".encode("utf-32-le"), dtype="<u4")
    codes = np.where(codes < 128, codes + _OUT_OF_ASCII, codes)
    triples = np.full((len(text), 3), ord(" "), dtype="<u4")
    triples[:, 0], triples[:, 1] = codes[:-1], codes[1:]
    return triples.tobytes()[:-4].decode("utf-32-le")
