"""The main text of Word's two formats, without headers, footers, comments or tracked deletions."""

import io
import re
import struct
import zipfile
from collections.abc import Callable

import lxml.etree

from annotation.formats.limits import MAX_DOCUMENT_BYTES, size_in_words
from annotation.formats.records import PASSWORD_PROTECTED

_LEFT_OUT = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr", "{*}rt")
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_WORD_97 = b"\xec\xa5"
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def docx_text(data: bytes) -> str:
    """Walks the XML, because python-docx's paragraphs leave out tracked insertions, content controls and text boxes."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = [part for part in package.infolist() if re.fullmatch(r"word[/\\]document\d*\.xml", part.filename)]
        if not parts:
            raise ValueError("this zip file is not a Word document")
        if parts[0].file_size > MAX_DOCUMENT_BYTES:
            raise ValueError(f"the document unpacks to more than {size_in_words(MAX_DOCUMENT_BYTES)}")
        root = lxml.etree.fromstring(package.read(parts[0]), lxml.etree.XMLParser(resolve_entities=False))
    lxml.etree.strip_elements(root, *_LEFT_OUT)
    pieces = []
    for _, element in lxml.etree.iterwalk(root, tag=["{*}t", *(f"{{*}}{tag}" for tag in _BREAKS)]):
        pieces.append(_BREAKS.get(lxml.etree.QName(element).localname, element.text or ""))
    return "".join(pieces).strip("\n")


def binary_word_text(stream: bytes, read_stream: Callable[[str], bytes]) -> str:
    """Word 97-2003: the text is in pieces, listed in a table stream ([MS-DOC] 2.4.1, "Retrieving Text")."""
    if not stream.startswith(_WORD_97):
        raise ValueError("this .doc is older than Word 97; save it as docx")
    (flags,) = struct.unpack_from("<H", stream, 0x0A)
    if flags & 0x0100:
        raise ValueError(PASSWORD_PROTECTED)
    (main_length,) = struct.unpack_from("<I", stream, 0x4C)
    (position,) = struct.unpack_from("<I", stream, 0x1A2)
    table = read_stream("1Table" if flags & 0x0200 else "0Table")
    while table[position] == 1:  # formatting comes before the list of pieces
        position += 3 + struct.unpack_from("<H", table, position + 1)[0]
    count = (struct.unpack_from("<I", table, position + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", table, position + 5)
    if main_length > len(stream) or list(bounds) != sorted(bounds):
        raise ValueError("the Word file is damaged")
    pieces = []
    for index in range(count):
        (offset,) = struct.unpack_from("<I", table, position + 5 + 4 * (count + 1) + 8 * index + 2)
        length = max(0, min(bounds[index + 1], main_length) - bounds[index])
        if offset & 0x40000000:  # one byte a character
            start = (offset & 0x3FFFFFFF) // 2
            pieces.append(stream[start : start + length].decode("cp1252", "replace"))
        else:
            pieces.append(stream[offset : offset + 2 * length].decode("utf-16-le", "replace"))
    text = re.sub("[\r\x07\x0b\x0c]", "\n", _FIELD_CODE.sub("", "".join(pieces)))
    return re.sub("[\x00-\x08\x0e-\x1f]", "", text).strip("\n")
