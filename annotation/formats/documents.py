"""The text of a document: plain text, Word, PDF, HTML, or the court site's .doc."""

import io
import re
import zipfile
from pathlib import Path

import lxml.etree
import lxml.html
import olefile

from annotation.formats.decoding import UNDECODABLE, decode
from annotation.formats.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_LENGTH, size_in_words
from annotation.formats.pdf import pdf_text
from annotation.formats.records import PASSWORD_PROTECTED
from annotation.formats.word import binary_word_text, docx_text

PDF_MAGIC = b"%PDF-"
ZIP_MAGIC = b"PK"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"

_HTML = re.compile(r"\s*<(?:!doctype|html|head|body|meta|div|p[ >]|\?xml|!--|table|title)", re.IGNORECASE)
_EMBEDDED_HTML = re.compile(rb"<(?:!doctype html|html)", re.IGNORECASE)
_BLOCKS = ("p", "div", "br", "tr", "li", "section", "article", "table", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def is_html(text: str) -> bool:
    return bool(_HTML.match(text))


def html_text(markup: str) -> str:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        root = lxml.html.document_fromstring(markup.encode(errors="replace"), parser)
    except lxml.etree.ParserError:
        return ""
    lxml.etree.strip_elements(root, "script", "style", "head", "nav", "noscript", "xml", with_tail=False)
    pieces = []
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        pieces += ["\n" if element.tag in _BLOCKS else "", (element.text if event == "start" else element.tail) or ""]
    return "\n".join(line.strip() for line in "".join(pieces).splitlines() if line.strip())


def _ole_text(data: bytes) -> str:
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise ValueError(PASSWORD_PROTECTED)
        if not container.exists("WordDocument"):
            raise ValueError("this Office file is not a Word document")
        stream = container.openstream("WordDocument").read()
        if html := _EMBEDDED_HTML.search(stream, 0, 1024):
            return html_text(decode(stream[html.start() :].rstrip(b"\x00")))
        return binary_word_text(stream, lambda name: container.openstream(name).read())


def _text(data: bytes) -> str:
    if PDF_MAGIC in data[:1024]:
        return pdf_text(data)
    if data.startswith(OLE_MAGIC):
        return _ole_text(data)
    if data.startswith(ZIP_MAGIC) and zipfile.is_zipfile(io.BytesIO(data)):
        return docx_text(data)
    if data.startswith(b"{\\rtf"):
        raise ValueError("RTF is not read; save the file as docx")
    text = decode(data)
    if len(_CONTROL.findall(text, 0, 2000)) + text.count(UNDECODABLE, 0, 2000) > len(text[:2000]) / 10:
        raise ValueError("this is not a text, Word, PDF, HTML, table or JSON file, or its encoding is unusual")
    return html_text(text) if is_html(text) else text


def document_text(data: bytes) -> str:
    """Raises ValueError with the cause."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"a document may not be larger than {size_in_words(MAX_DOCUMENT_BYTES)}")
    try:
        text = _text(data)
    except ValueError:
        raise
    except Exception as error:  # the parsers raise many kinds of error on a damaged file
        raise ValueError(f"the file is damaged ({error})") from error
    if not text.strip():
        raise ValueError("the file holds no text; if it is a scan, run OCR on it first")
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise ValueError(f"the document is longer than {MAX_DOCUMENT_LENGTH:,} characters")
    if UNDECODABLE in text:
        line = text.count("\n", 0, text.index(UNDECODABLE)) + 1
        raise ValueError(f"line {line} holds bytes that are not valid text; save the file as UTF-8")
    return text


def read_document_text(path: Path) -> str:
    """The text of a txt, md, docx, doc, PDF or HTML file. Raises ValueError with the cause."""
    try:
        with Path(path).open("rb") as file:
            return document_text(file.read(MAX_DOCUMENT_BYTES + 1))
    except OSError as error:
        raise ValueError(f"the file cannot be opened: {error.strerror}") from error
