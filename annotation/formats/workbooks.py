"""The sheets of xlsx, xls and ods files."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError

from annotation.formats.documents import ZIP_MAGIC
from annotation.formats.limits import MAX_SHEET_CELLS, MAX_UNPACKED_OFFICE_BYTES, MAX_WORKBOOK_BYTES, MB, size_in_words
from annotation.formats.records import PASSWORD_PROTECTED
from annotation.formats.tables import Row

_FILLED_CELL = re.compile(rb"""<(?:\w{1,9}:)?c\s[^<>]{0,200}?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]{0,200}(?<!/)>""")


def _check_extent(sheet: IO[bytes]) -> None:
    """Calamine allocates the whole rectangle around a sheet's cells, and aborts the process if it cannot."""
    last_column, height, carried = b"", 0, b""
    while chunk := sheet.read(MB):
        if cells := _FILLED_CELL.findall(carried + chunk):
            last_column = max({last_column, *(column for column, _ in cells)}, key=lambda name: (len(name), name))
            height = max(height, *(int(row) for _, row in cells))
        carried = chunk[-500:]
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last_column)))
    if width * height > MAX_SHEET_CELLS:
        raise ValueError(
            f"a sheet reaches to {last_column.decode()}{height}, which is more than {MAX_SHEET_CELLS:,} cells; "
            "delete any stray cells, or save it as CSV"
        )


def _check_package(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_OFFICE_BYTES:
            raise ValueError(f"the workbook unpacks to more than {size_in_words(MAX_UNPACKED_OFFICE_BYTES)}; use CSV")
        if "xl/workbook.bin" in package.namelist():
            raise ValueError("xlsb is not read; save the workbook as xlsx")
        for part in package.namelist():
            if "sheet" in part:
                with package.open(part) as sheet:
                    _check_extent(sheet)


def _rows(sheet: CalamineSheet, *, with_merges: bool) -> Iterator[Row]:
    """A cell merged downwards, such as the fact of several defendants, counts in each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in (with_merges and sheet.merged_cell_ranges) or []:
        merges.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[int, Any]] = {}
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        cells = [cell.value if isinstance(cell, CellError) else cell for cell in row]  # as its CSV would have them
        carried |= {column: (last, cells[column]) for column, last in merges.get(index, []) if 0 <= column < len(cells)}
        for column, (last, value) in carried.items():
            if index <= last:
                cells[column] = value
        yield index + 1, cells


def sheets(data: bytes) -> Iterator[tuple[str, int, Iterator[Row]]]:
    """The name, number of rows, and rows of each sheet that is not empty."""
    if len(data) > MAX_WORKBOOK_BYTES:
        raise ValueError(f"a workbook may not be larger than {size_in_words(MAX_WORKBOOK_BYTES)}; use CSV")
    if data.startswith(ZIP_MAGIC):
        _check_package(data)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise ValueError(PASSWORD_PROTECTED) from None
    is_ods = b"opendocument" in data[:100]  # whose merged cells Calamine cannot list
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if sheet.end:
            yield name, sheet.end[0] + 1, _rows(sheet, with_merges=not is_ods)
