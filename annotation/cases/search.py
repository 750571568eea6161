"""Exact substring search over facts, on an index of character pairs.

Most Chinese queries are two characters long, which trigram indexes cannot serve.
"""

from collections.abc import Iterable
from operator import add

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

# FTS5 would split on ASCII punctuation and fold ASCII case, so ASCII moves to a private-use plane.
_OUT_OF_ASCII = {code: 0xF0000 + code for code in range(128)}
_END = "\U000f0000"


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
    pairs = _pairs(query)[:-1]
    character = query.translate(_OUT_OF_ASCII)
    if connection.vendor == "sqlite":
        phrase = f'"{" ".join(pairs)}"' if pairs else f'"{character}" *'
        return Q(pk__in=RawSQL("SELECT rowid FROM annotation_search WHERE annotation_search MATCH %s", [phrase]))
    terms = " & ".join(f"'{pair}'" for pair in pairs) if pairs else f"'{character}':*"
    found = Q(pk__in=RawSQL("SELECT case_id FROM annotation_search WHERE pairs @@ %s::tsquery", [terms]))
    # A tsvector's positions stop at 16,383, so it cannot prove that the pairs are adjacent.
    return found & Q(case__fact__contains=query) if len(pairs) > 1 else found


def _pairs(text: str) -> list[str]:
    text = text.translate(_OUT_OF_ASCII)
    return list(map(add, text, text[1:] + _END))


def _execute(statement: str, facts: Iterable[tuple[int, str]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(case_id, " ".join(_pairs(fact))) for case_id, fact in facts])
