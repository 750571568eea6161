"""What kind of file a stream is, by its content, and the cases in it."""

import io
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from annotation.formats import archives, limits, tables, workbooks
from annotation.formats.building import Fields, build_cases
from annotation.formats.cail import fields_by_defendant
from annotation.formats.columns import LABEL_KEYS
from annotation.formats.decoding import SAMPLE_BYTES, decode, encoding_of, text_stream
from annotation.formats.doccano import add_labels, doccano_fields
from annotation.formats.documents import OLE_MAGIC, PDF_MAGIC, document_text
from annotation.formats.json_values import json_values
from annotation.formats.judgments.layout import split_judgments
from annotation.formats.judgments.reader import states_outcome
from annotation.formats.label_studio import plain_answer, task_fields
from annotation.formats.records import PASSWORD_PROTECTED, CaseRecord, Refusal

Results = Iterator[CaseRecord | Refusal]

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_WORKBOOK_STREAMS = tuple(name.encode("utf-16-le") + b"\x00\x00" for name in ("Workbook", "Book"))
_WORD_STREAM = "WordDocument".encode("utf-16-le")
_LIST_KEYS = ("data", "records", "RECORDS", "results", "cases", "items", "rows")


def refusal(file: str, line: int | None, cause: object) -> Refusal:
    """Causes and names quote the input, which may hold what a database cannot store."""
    return Refusal(printable(file), line, printable(str(cause))[:500])


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def cases(name: str, line: int | None, read_fields: Callable[[], Iterable[Fields]]) -> list[CaseRecord | Refusal]:
    try:
        return [record for fields in read_fields() for record in build_cases(fields, printable(name), line)]
    except ValueError as error:
        return [refusal(name, line, error)]
    except (TypeError, LookupError, ArithmeticError, RecursionError) as error:
        return [refusal(name, line, f"a value in the record has an unexpected form ({error})")]


def text_cases(text: str, name: str) -> Results:
    for part in split_judgments(text):
        yield from cases(name, None, partial(list, [{"fact": part, "states_outcome": states_outcome(part)}]))


def _json_fields(value: object) -> Iterable[Fields]:
    if isinstance(value, ValueError):
        raise value
    if not isinstance(value, dict):
        raise ValueError('the record must be a JSON object such as {"fact": "…"}')
    if isinstance(value.get("data"), dict):
        return [task_fields(value)]
    if "annotation_id" in value:
        value = {key: plain_answer(answer) for key, answer in value.items()}
    if not value.keys().isdisjoint(LABEL_KEYS) and "defendants" not in value:
        return [doccano_fields(value)]
    return fields_by_defendant(value)


def _wrapped_records(value: Any) -> list[Any] | None:
    """The list in an object such as {"data": […]}, which database tools and APIs put around their records."""
    if not isinstance(value, dict) or "fact" in value or "text" in value:
        return None
    return next((value[key] for key in _LIST_KEYS if isinstance(value.get(key), list)), None)


def _row_fields(columns: Mapping[str, str], cells: Any) -> Iterable[Fields]:
    if isinstance(cells, ValueError):
        raise cells
    fields = tables.row_fields(columns, cells)
    return [add_labels(fields, fields.get("labels", []))]


@dataclass
class FileReader:
    """Reads one file on disk, and all that is packed in it."""

    allowance: archives.Allowance
    chosen_columns: Mapping[str, str]
    columns: dict[str, str] = field(default_factory=dict)  # of every table met so far
    sheet_progress: float | None = None  # a workbook is read whole, so the file's position says nothing

    def read(self, stream: IO[bytes], name: str, depth: int = 0) -> Results:
        try:
            yield from self._read(stream, name, depth)
        except archives.LimitError as error:
            if depth:
                raise
            yield refusal(name, None, error)
        except ValueError as error:
            yield refusal(name, None, error)
        except Exception as error:  # the libraries raise many kinds of error on a damaged file
            yield refusal(name, None, f"the file is damaged or cut short ({error})")

    def _read(self, source: IO[bytes], name: str, depth: int) -> Results:
        start = source.read(SAMPLE_BYTES)
        stream = io.BufferedReader(archives.Metered(start, source, self.allowance), SAMPLE_BYTES)
        if not start:
            raise ValueError("the file is empty")
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise ValueError(f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
        for magic, kind in archives.UNREAD_ARCHIVES.items():
            if start.startswith(magic):
                raise ValueError(f"{kind} archives are not read; unpack it, or pack it as zip")
        for magic, decompress in archives.DECOMPRESSORS.items():
            if start.startswith(magic):
                return self._read(decompress(stream), name, depth + 1)
        if b"opendocument.text" in start[:100]:
            raise ValueError("OpenDocument text is not read; save the file as docx")
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return self._zip(stream if depth else source, name, depth)
        if start[257:262] == b"ustar":
            return self._tar(stream, name, depth)
        if start.startswith(OLE_MAGIC):
            data = stream.read(limits.MAX_WORKBOOK_BYTES + 1)
            is_workbook = _WORD_STREAM not in data and any(stream_name in data for stream_name in _WORKBOOK_STREAMS)
            return self._workbook(data, name) if is_workbook else text_cases(document_text(data), name)
        return self._text(stream, start, name)

    def _zip(self, stream: IO[bytes], name: str, depth: int) -> Results:
        with ExitStack() as stack:
            if depth:  # a zip is read from its end, so one inside an archive needs a file of its own
                packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(packed, stream)
            archive = stack.enter_context(zipfile.ZipFile(stream))
            if any(
                part.startswith(("word/document", "xl/workbook", "META-INF/manifest")) for part in archive.namelist()
            ):
                stream.seek(0)
                data = stream.read(limits.MAX_WORKBOOK_BYTES + 1)
                is_word = any(part.startswith("word/") for part in archive.namelist())
                yield from text_cases(document_text(data), name) if is_word else self._workbook(data, name)
                return
            for member_name, member in archives.zip_members(archive, self.allowance):
                inner_name = f"{name}/{member_name}"
                if member.flag_bits & 1:
                    yield refusal(inner_name, None, PASSWORD_PROTECTED)
                    continue
                try:
                    content = archive.open(member)
                except (zipfile.BadZipFile, NotImplementedError) as error:
                    yield refusal(inner_name, None, f"the file cannot be unpacked ({error})")
                    continue
                with content:
                    yield from self.read(content, inner_name, depth + 1)
                self.sheet_progress = None

    def _tar(self, stream: IO[bytes], name: str, depth: int) -> Results:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for count, member in enumerate(archive):
                if count == limits.MAX_ARCHIVE_MEMBERS:
                    raise archives.LimitError(f"the archive holds more than {count:,} files")
                if member.isfile() and archives.holds_cases(member.name) and (content := archive.extractfile(member)):
                    yield from self.read(content, f"{name}/{member.name}", depth + 1)
                    self.sheet_progress = None

    def _workbook(self, data: bytes, name: str) -> Results:
        remarks, others = [], 0
        for sheet, height, rows in workbooks.sheets(data):
            table = tables.open_table(rows, self.chosen_columns)
            if table.is_remark:
                remarks.append(table)
                continue
            for result in self._table(table, f"{name} [{sheet}]" if others or remarks else name):
                self.sheet_progress = (result.line or 0) / height
                yield result
            others += 1
        if remarks and not others:
            yield from self._table(remarks[0], name)

    def _table(self, table: tables.Table, name: str) -> Results:
        self.columns |= {printable(header): field for header, field in table.columns.items()}
        if not table.has_text:
            headers = ", ".join(header[:20] for header in list(table.columns)[:12])
            yield refusal(name, None, f"no column holds the fact; name one “fact”, “事实” or “全文” (found: {headers})")
            return
        for number, cells in table.rows:
            yield from cases(name, number, partial(_row_fields, table.columns, cells))

    def _text(self, stream: IO[bytes], sample: bytes, name: str) -> Results:
        suffixes = PurePosixPath(name.lower()).suffixes[-2:]
        encoding = encoding_of(sample)
        start = decode(sample, encoding)
        if _JSON_START.match(start) or any(suffix in _JSON_SUFFIXES for suffix in suffixes):
            for number, value in json_values(text_stream(stream, encoding), start):
                wrapped = _wrapped_records(value)
                for place, record in [(number, value)] if wrapped is None else enumerate(wrapped, 1):
                    yield from cases(name, place, partial(_json_fields, record))
            return
        if PDF_MAGIC not in sample[:1024]:
            delimiter, known_headers = tables.best_delimiter(start, self.chosen_columns)
            if any(suffix in _TABLE_SUFFIXES for suffix in suffixes) or (known_headers > 1 and delimiter != "，"):
                rows = tables.csv_rows(text_stream(stream, encoding), delimiter, start)
                yield from self._table(tables.open_table(rows, self.chosen_columns), name)
                return
        yield from text_cases(document_text(stream.read(limits.MAX_DOCUMENT_BYTES + 1)), name)
