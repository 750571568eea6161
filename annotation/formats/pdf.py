"""The text layer of a PDF, in reading order and without running heads."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Iterator

import pypdfium2

from annotation.formats.limits import MAX_DOCUMENT_LENGTH, MAX_PDF_PAGES
from annotation.formats.records import PASSWORD_PROTECTED

_MIN_CHARACTERS_ON_A_PAGE = 20
_NOT_TEXT = re.compile("[\x00-\x08\ufffe]")
_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe


def _lines(page: pypdfium2.PdfPage) -> Iterator[str]:
    """A line in several fonts is often drawn a font at a time, which would turn 二〇一七 into 二一〇七."""
    layer, is_upright = page.get_textpage(), page.get_rotation() == 0
    x, y = ctypes.c_double(), ctypes.c_double()
    lines: list[list[tuple[float, str]]] = [[]]
    for index in range(layer.count_chars()):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(layer, index))
        pypdfium2.raw.FPDFText_GetCharOrigin(layer, index, x, y)
        if character == "\n":
            lines.append([])
        elif character != "\r":
            lines[-1].append((x.value if is_upright else 0, character))
    for line in lines:
        units = "".join(character for _, character in sorted(line, key=lambda placed: placed[0]))
        if text := _NOT_TEXT.sub("", units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).strip():
            yield text


def _drop_running_lines(pages: list[list[str]]) -> None:
    """A header or footer is a first or last line that every page has, but for its digits. The first page may differ."""
    for edge, trimmed in ((-1, pages), (0, pages[1:])):
        shapes = Counter(_shape(page[edge]) for page in pages if page)
        for page in trimmed:
            if page and shapes[_shape(page[edge])] >= max(2, len(pages) - 1):
                del page[edge]


def _shape(line: str) -> str:
    return re.sub(r"[\d\s]", "", line)


def pdf_text(data: bytes) -> str:
    with _PDFIUM_LOCK:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            raise ValueError(PASSWORD_PROTECTED if "password" in str(error) else "the PDF is damaged") from None
        try:
            if len(pdf) > MAX_PDF_PAGES:
                raise ValueError(f"the PDF has more than {MAX_PDF_PAGES:,} pages")
            if sum(page.get_textpage().count_chars() for page in pdf) > MAX_DOCUMENT_LENGTH:
                raise ValueError(f"the document is longer than {MAX_DOCUMENT_LENGTH:,} characters")
            pages = [list(_lines(page)) for page in pdf]
        finally:
            pdf.close()
    _drop_running_lines(pages)  # first, since a scanning app's watermark is text too
    if all(len("".join("".join(page).split())) < _MIN_CHARACTERS_ON_A_PAGE for page in pages):
        raise ValueError("the PDF has no text layer, so it is probably a scan; run OCR on it first")
    return "\n".join(line for page in pages for line in page)
