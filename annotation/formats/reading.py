"""Cases from a file, a folder or pasted text. Bad input comes back as a Refusal and is never raised."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from annotation.formats.archives import Allowance, files_in
from annotation.formats.columns import FIELDS
from annotation.formats.files import FileReader, refusal, text_cases
from annotation.formats.limits import MAX_DOCUMENT_LENGTH, MAX_FILE_BYTES, size_in_words
from annotation.formats.records import CaseRecord, Refusal

__all__ = ["FIELDS", "Preview", "preview", "read_path", "read_text"]

_PROGRESS_STEP = 0.001
_RESULTS_IN_A_PREVIEW = 200


@dataclass(frozen=True, slots=True)
class Preview:
    columns: dict[str, str]  # each header's field, "" where ignored; empty unless the file is a table
    records: list[CaseRecord]
    refusals: list[Refusal]


def _read_file(
    path: Path, name: str, chosen: Mapping[str, str], columns: dict[str, str]
) -> Iterator[tuple[CaseRecord | Refusal, float]]:
    """Each result with the share of the file that has been read."""
    try:
        size = path.stat().st_size
        stream = path.open("rb")
    except (OSError, ValueError) as error:
        yield refusal(name, None, f"the file cannot be opened: {getattr(error, 'strerror', error)}"), 1
        return
    with stream:
        if size > MAX_FILE_BYTES:
            yield refusal(name, None, f"the file is larger than {size_in_words(MAX_FILE_BYTES)}"), 1
            return
        # A pipe has no size and no position.
        reader = FileReader(Allowance(size or MAX_FILE_BYTES), chosen, columns)
        found = False
        for result in reader.read(stream, name):
            found = True
            position = stream.tell() / size if size and stream.seekable() else 0
            yield result, position if reader.sheet_progress is None else position * reader.sheet_progress
        if not found:
            yield refusal(name, None, "the file holds no cases"), 1


def _read(
    path: Path, name: str | None, chosen: Mapping[str, str], columns: dict[str, str]
) -> Generator[tuple[CaseRecord | Refusal, float], None, None]:
    name = name or path.name or str(path)
    if not path.is_dir():
        yield from _read_file(path, name, chosen, columns)
        return
    files = files_in(path)
    if not files:
        yield refusal(name, None, "the folder holds no files"), 1
    for index, file in enumerate(files):
        for result, share in _read_file(file, f"{name}/{file.relative_to(path).as_posix()}", chosen, columns):
            yield result, (index + share) / len(files)


def read_path(
    path: Path,
    *,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Iterator[CaseRecord | Refusal]:
    """Stream a file, folder or archive. `name` stands in for the file's own; `columns` maps headers to FIELDS."""
    reported = 0.0
    for result, progress in _read(path, name, columns or {}, {}):
        yield result
        if on_progress and reported + _PROGRESS_STEP <= progress < 1:
            on_progress(reported := progress)
    if on_progress:
        on_progress(1.0)


def read_text(text: str, *, name: str = "text") -> list[CaseRecord | Refusal]:
    """One case per defendant of a whole judgment; any other text is one unlabelled case."""
    if len(text) > MAX_DOCUMENT_LENGTH:
        return [refusal(name, None, f"the text is longer than {MAX_DOCUMENT_LENGTH:,} characters")]
    return list(text_cases(text, name))


def preview(
    path: Path, *, name: str | None = None, columns: Mapping[str, str] | None = None, limit: int = 5
) -> Preview:
    """The column mapping, and up to `limit` of the first cases and of the first refusals."""
    found = Preview({}, [], [])
    with closing(_read(path, name, columns or {}, found.columns)) as results:
        for result, _ in islice(results, max(limit, _RESULTS_IN_A_PREVIEW)):
            if isinstance(result, CaseRecord):
                found.records.append(result)
            elif len(found.refusals) < limit:
                found.refusals.append(result)
            if len(found.records) >= limit:
                break
    return found
