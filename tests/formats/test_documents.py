import io
import struct
import zipfile

import pytest

from annotation.formats.documents import read_document_text


def as_html(text):
    paragraphs = "".join(f"<div><span>{line[:4]}</span>{line[4:]}&nbsp;</div>" for line in text.splitlines())
    return f"<html><head><title>文书</title><script>本院认为</script></head><body>{paragraphs}</body></html>"


def as_docx(text):
    """Half of each paragraph is a tracked insertion, and each has a tracked deletion."""
    body = "".join(
        f"<w:p><w:r><w:t>{line[:9]}</w:t></w:r><w:del><w:r><w:delText>删</w:delText></w:r></w:del>"
        f"<w:ins><w:r><w:t>{line[9:]}</w:t></w:r></w:ins></w:p>"
        for line in text.splitlines()
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>')
    return file.getvalue()


def wrapped(text):
    return [line[start : start + 30] for line in text.splitlines() for start in range(0, len(line), 30)]


def drawn(lines):
    return "BT /F 12 Tf 20 TL 50 800 Td " + "".join(f"<{line.encode('utf-16-be').hex()}> ' " for line in lines) + "ET"


def as_pdf(text, trailer=""):
    return pdf_of([drawn(wrapped(text))], trailer)


def pdf_of(pages, trailer=""):
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        parts = f"/Contents {len(objects) + 2} 0 R/Resources<</Font<</F {font}>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{parts}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{source}\nendobj\n" for number, source in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def word_97_streams(text, flags=0):
    characters = text.replace("\n", "\r").encode("utf-16-le")
    header = bytearray(b"\xec\xa5".ljust(1024, b"\0"))
    struct.pack_into("<H", header, 0x0A, flags)
    struct.pack_into("<I", header, 0x4C, len(text))
    pieces = struct.pack("<BI2IHIH", 2, 16, 0, len(text), 0, len(header), 0)
    return {"WordDocument": bytes(header) + characters, "0Table": pieces}


def test_every_kind_of_document_gives_the_same_case(read, judgment, fact, ole):
    text = judgment()
    files = {
        "a.txt": text.replace("\n", "\r\n").encode("gb18030"),
        "a.md": f"# {text}",
        "a.html": as_html(text).encode("gb18030"),
        "a.docx": as_docx(text),
        "a.pdf": as_pdf(text),
        "court.doc": ole({"WordDocument": as_html(text).encode("gb18030")}),
        "page.doc": as_html(text),
        "word.doc": ole(word_97_streams(text)),
    }
    (clean,) = read("clean.txt", text)
    for name, content in files.items():
        (case,) = read(name, content)
        assert (name, case.fact, case.labels, case.court) == (name, fact, clean.labels, clean.court)


@pytest.mark.parametrize("height", range(5, 14))
def test_a_pdfs_header_and_footer_stay_out_of_the_fact(read, judgment, fact, height):
    lines = wrapped(judgment())
    pages = [
        drawn(["云溪律师事务所内部资料", *lines[start : start + height], f"打印于2020年 第{number}页"])
        for number, start in enumerate(range(0, len(lines), height), 1)
    ]
    (case,) = read("a.pdf", pdf_of(pages))
    assert (case.fact, case.labels.months, case.court) == (fact, 7, "云溪市青禾区人民法院")


def test_a_pdf_line_that_is_drawn_out_of_order_is_read_from_left_to_right(read, fact):
    def hexed(text):
        return text.encode("utf-16-be").hex()

    around = f"BT /F 12 Tf 50 700 Td [<{hexed('案发于二')}> -1000 <{hexed('一七年')}>] TJ ET"
    between = f"BT /F 12 Tf 98 700 Td <{hexed('〇')}> Tj ET"
    (case,) = read("a.pdf", pdf_of([f"{drawn(wrapped(fact))} {around} {between}"]))
    assert "".join(case.fact.split()) == f"{fact}案发于二〇一七年"


def test_unreadable_files_say_why(read, ole):
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
    files = {
        "scan.pdf": (as_pdf(""), "scan"),
        "marked.pdf": (pdf_of([drawn(["本文件由云溪扫描软件免费版创建，请升级以去除水印"])] * 3), "scan"),
        "a.odt": (b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.text", "docx"),
        "locked.pdf": (as_pdf("文", lock), "password"),
        "locked.docx": (ole({"EncryptedPackage": b"x"}), "password"),
        "locked.doc": (ole(word_97_streams("文", flags=0x0100)), "password"),
        "cut.pdf": (b"%PDF-1.4\n1 0", "damaged"),
        "cut.docx": (as_docx("文")[:60], "damaged"),
        "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text"),
        "a.rtf": (b"{\\rtf1 x}", "RTF"),
        "empty.txt": (b"", "empty"),
    }
    for name, (content, cause) in files.items():
        (refusal,) = read(name, content)
        assert (refusal.file, refusal.line) == (name, None)
        assert cause in refusal.cause


def test_read_document_text(tmp_path):
    (tmp_path / "law.docx").write_bytes(as_docx("第一条 甲\n第二条 乙"))
    assert read_document_text(tmp_path / "law.docx") == "第一条 甲\n第二条 乙"
    with pytest.raises(ValueError, match="cannot be opened"):
        read_document_text(tmp_path / "missing.txt")
