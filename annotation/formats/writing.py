"""Cases as files, a piece at a time."""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import xlsxwriter

from annotation.formats.cail import to_cail
from annotation.formats.cells import guard, guard_in_xlsx
from annotation.formats.doccano import to_doccano
from annotation.formats.label_studio import to_task
from annotation.formats.limits import MAX_FACT_LENGTH
from annotation.formats.names import write_names
from annotation.formats.records import CaseRecord
from annotation.formats.spans import write_spans


@dataclass(frozen=True, slots=True)
class ExportFormat:
    suffix: str
    content_type: str


EXPORT_FORMATS = {
    "cail": ExportFormat(".jsonl", "application/x-ndjson"),
    "csv": ExportFormat(".csv", "text/csv; charset=utf-8"),
    "xlsx": ExportFormat(".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "doccano": ExportFormat(".jsonl", "application/x-ndjson"),
    "label-studio": ExportFormat(".json", "application/json"),
}

_CHUNK_BYTES = 2**16
_ROWS_IN_A_SHEET = 1_048_575
# Excel's cell holds 32,767 UTF-16 units, and a character may take two. A longer fact spills into more columns.
_CELL_LENGTH = 16_000
_SPILL_STARTS = range(_CELL_LENGTH, MAX_FACT_LENGTH, _CELL_LENGTH)
_HEADER = (
    *("fact", "defendant", "charges", "articles", "months", "penalty_kind", "suspension_months", "fine"),
    *("not_guilty", "evidence", "all_criminals", "case_number", "court", "decided_on"),
    *(f"fact{number}" for number, _ in enumerate(_SPILL_STARTS, 2)),
)
_LARGEST_EXACT_NUMBER = 10**15
# Some readers take these for line ends, though JSON allows them in a string.
_LINE_SEPARATORS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def _row(record: CaseRecord) -> list[str | int | None]:
    labels = record.labels
    return [
        record.fact[:_CELL_LENGTH],
        record.defendant,
        "；".join(labels.charges),
        "；".join(labels.articles),
        labels.months,
        labels.penalty_kind,
        labels.suspension_months,
        labels.fine,
        "yes" if labels.not_guilty else None,
        write_spans(labels.evidence),
        write_names(record.criminals),
        record.case_number,
        record.court,
        record.decided_on,
        *(record.fact[start : start + _CELL_LENGTH] for start in _SPILL_STARTS),
    ]


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, which Chinese Excel needs, and with no cell that could run as a formula."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    writer.writerow(map(guard, header))
    for row in rows:
        writer.writerow(cell if cell is None or isinstance(cell, int | float) else guard(str(cell)) for cell in row)
        if buffer.tell() >= _CHUNK_BYTES:
            yield buffer.getvalue().encode(errors="replace")
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode(errors="replace")


def _xlsx_chunks(records: Iterable[CaseRecord]) -> Iterator[bytes]:
    """A zip cannot be sent before it is complete, so the rows go through a temporary folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": folder}) as workbook:
            bold = workbook.add_format({"bold": True})

            def new_sheet() -> Any:
                sheet = workbook.add_worksheet()
                sheet.set_column(0, 0, 80)
                sheet.set_column(1, len(_HEADER), 16)
                sheet.freeze_panes(1, 0)
                sheet.write_row(0, 0, _HEADER, bold)
                return sheet

            sheet, row = new_sheet(), 0
            for record in records:
                if row == _ROWS_IN_A_SHEET:
                    sheet, row = new_sheet(), 0
                row += 1
                for column, cell in enumerate(_row(record)):
                    if isinstance(cell, int) and cell < _LARGEST_EXACT_NUMBER:
                        sheet.write_number(row, column, cell)
                    elif cell:
                        sheet.write_string(row, column, guard_in_xlsx(str(cell)))
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


def json_bytes(value: object) -> bytes:
    """One line of UTF-8."""
    text = json.dumps(value, ensure_ascii=False)
    return (text.translate(_LINE_SEPARATORS) if any(chr(code) in text for code in _LINE_SEPARATORS) else text).encode()


def _json_array(values: Iterable[object]) -> Iterator[bytes]:
    yield b"["
    for index, value in enumerate(values):
        yield (b",\n" if index else b"\n") + json_bytes(value)
    yield b"\n]\n"


def export_chunks(format: str, records: Iterable[CaseRecord]) -> Iterator[bytes]:
    writers: dict[str, Callable[[], Iterator[bytes]]] = {
        "cail": lambda: (json_bytes(to_cail(record)) + b"\n" for record in records),
        "csv": lambda: csv_chunks(_HEADER, map(_row, records)),
        "xlsx": lambda: _xlsx_chunks(records),
        "doccano": lambda: (json_bytes(to_doccano(record)) + b"\n" for record in records),
        "label-studio": lambda: _json_array(map(to_task, records)),
    }
    if format not in writers:
        raise ValueError(f"unknown format “{format}”; choose from {', '.join(EXPORT_FORMATS)}")
    return writers[format]()
