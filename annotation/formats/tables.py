"""Rows of CSV, TSV and Excel files, as named fields."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from annotation.formats.cells import unguard
from annotation.formats.columns import FIELDS, JOINED_FIELDS, LISTED_FIELDS, TEXT_FIELDS, map_headers, recognise
from annotation.formats.label_studio import plain_answer
from annotation.formats.limits import MAX_RECORD_LENGTH

Row = tuple[int, Sequence[Any] | ValueError]

_DELIMITERS = ",\t;|，"
_ROWS_ABOVE_HEADER = 30
_REMARK_LENGTH = 60
_MAY_HOLD_JSON = frozenset([*LISTED_FIELDS, "term", "suspension", "fine"])
_NOT_A_FACT = re.compile(r"\s*(?:[合总小]\s*计|汇总|(?:grand |sub)?total|sum|```\w*)[:：\s]*", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN)!|NAME\?)")
_NO_VALUE = ("", "#N/A")  # the second is a look-up that found nothing
csv.field_size_limit(MAX_RECORD_LENGTH)


@dataclass(frozen=True, slots=True)
class Table:
    columns: dict[str, str]  # each header's field, or "" where it is ignored
    rows: Iterator[Row]
    is_remark: bool = False  # a few short lines, as on a cover sheet

    @property
    def has_text(self) -> bool:
        return any(field in TEXT_FIELDS for field in self.columns.values())


def _is_empty(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _header_score(cells: Sequence[Any], chosen: Mapping[str, str]) -> tuple[int, int]:
    names = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
    return sum(name in chosen or recognise(name) is not None for name in names), len(names)


def _sample_rows(start: str, delimiter: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), _ROWS_ABOVE_HEADER))


def best_delimiter(start: str, chosen: Mapping[str, str]) -> tuple[str, int]:
    """The separator that gives the best header, and the number of that header's names that are known."""
    scores = {
        delimiter: max((_header_score(cells, chosen) for cells in _sample_rows(start, delimiter)), default=(0, 0))
        for delimiter in _DELIMITERS
    }
    if not any(known for known, _ in scores.values()):
        return max(_DELIMITERS, key=start.lstrip().partition("\n")[0].count), 0
    delimiter = max(scores, key=scores.__getitem__)
    return delimiter, scores[delimiter][0]


def _lines(text: IO[str]) -> Iterator[str]:
    for line in iter(lambda: text.readline(MAX_RECORD_LENGTH), ""):
        if len(line) == MAX_RECORD_LENGTH:
            raise ValueError(f"a line is longer than {MAX_RECORD_LENGTH:,} characters; the rest was not read")
        yield line


def csv_rows(text: IO[str], delimiter: str, start: str) -> Iterator[Row]:
    """Rows are numbered as a spreadsheet shows them, so a cell with line breaks counts once."""
    first = next((cells for cells in _sample_rows(start, delimiter) if len(cells) > 1), ["", ""])
    padded = all(cell.startswith(" ") for cell in first[1:])
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=padded, strict=True)
    number = 0
    while True:
        number, first_line = number + 1, reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lines = f"lines {first_line} to {reader.line_num}" if reader.line_num > first_line else "the row"
            yield number, ValueError(f"a quotation mark in {lines} is not closed or not doubled ({error})")


def _distinct(cells: Sequence[Any]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    headers = []
    for index, cell in enumerate(cells, 1):
        header = str(cell).strip() or f"column {index}"
        seen[header] += 1
        headers.append(header if seen[header] == 1 else f"{header} ({seen[header]})")
    return tuple(headers)


def _repeats(header: Sequence[Any], cells: Sequence[Any] | ValueError) -> bool:
    """Tables that were joined end to end repeat their header, and so does a header that is two rows high."""
    if isinstance(cells, ValueError):
        return False
    return cells == header or sum(name == cell != "" for name, cell in zip(header, cells, strict=False)) > 1


def open_table(rows: Iterable[Row], chosen: Mapping[str, str]) -> Table:
    """Find the header under any title rows, and map it. `chosen` overrides what is recognised."""
    if unknown := set(chosen.values()) - {"", *FIELDS}:
        raise ValueError(f"a column cannot be mapped to “{min(unknown)}”; choose from {', '.join(FIELDS)}")
    filled = (row for row in rows if isinstance(row[1], ValueError) or not _is_empty(row[1]))
    top = list(islice(filled, _ROWS_ABOVE_HEADER))
    candidates = [(index, cells) for index, (_, cells) in enumerate(top) if not isinstance(cells, ValueError)]
    if not candidates:
        return Table({}, iter(top))
    index, cells = max(candidates, key=lambda candidate: _header_score(candidate[1], chosen))
    headers = _distinct(cells)
    taken = {field for header, field in chosen.items() if header in headers} - JOINED_FIELDS - LISTED_FIELDS
    recognised = {header: "" if field in taken else field for header, field in map_headers(headers).items()}
    columns = {header: chosen.get(header, field) for header, field in recognised.items()}
    longest = max(len(str(cell)) for _, row in candidates for cell in row)
    is_remark = not any(columns.values()) and len(top) < _ROWS_ABOVE_HEADER and longest < _REMARK_LENGTH
    return Table(columns, (row for row in chain(top[index + 1 :], filled) if not _repeats(cells, row[1])), is_remark)


def _value(field: str, cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, str) and field in _MAY_HOLD_JSON and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return plain_answer(json.loads(cell))
    return unguard(cell) if isinstance(cell, str) else cell


def row_fields(columns: Mapping[str, str], cells: Sequence[Any]) -> dict[str, Any]:
    if not _is_empty(cells[len(columns) :]):
        raise ValueError(
            f"the row has {len(cells)} cells and the header {len(columns)}; quote text that holds the separator"
        )
    parts: dict[str, list[tuple[int, Any]]] = {field: [] for field in columns.values() if field}
    for (header, field), cell in zip(columns.items(), cells, strict=False):
        if field and cell not in _NO_VALUE:
            if isinstance(cell, str) and _FORMULA_ERROR.fullmatch(cell):
                raise ValueError(f"the column “{header[:40]}” holds the formula error {cell}; correct or clear it")
            parts[field].append((known[2] if (known := recognise(header)) else 0, _value(field, cell)))
    fields: dict[str, Any] = {}
    for field, numbered in parts.items():
        found = [value for _, value in sorted(numbered, key=lambda part: part[0])]
        if field in JOINED_FIELDS:
            fields[field] = "".join(map(str, found))
        elif field in LISTED_FIELDS:
            fields[field] = [
                item
                for value in found
                for item in (value if isinstance(value, list) and field != "labels" else [value])
            ]
        elif any(value != found[0] for value in found):
            raise ValueError(f"two columns give the {field}, as “{found[0]}” and “{found[-1]}”; ignore one of them")
        else:
            fields[field] = found[0] if found else None
    for field in TEXT_FIELDS:
        if _NOT_A_FACT.fullmatch(fields.get(field, "")):
            raise ValueError(f"the row “{fields[field].strip()[:20]}” is not a case")
    return fields
