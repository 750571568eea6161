import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from annotation.formats import archives, reading
from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord

LINE = '{"fact": "周明窃得手机一部。"}\n'.encode()
CASE = CaseRecord("周明窃得手机一部。")


def as_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def as_tar_gz(content):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        member = tarfile.TarInfo("cases.jsonl")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, as_tar_gz, lambda data: as_zip({"a.zip": as_zip({"a": data})})]
)
def test_packed_files_are_known_by_their_content(read, pack):
    assert read("upload", pack(LINE * 2)) == [CASE, CASE]


def test_the_layout_of_the_published_cail_zip(read):
    members = {
        "final_all_data/README.md": "说明",
        "final_all_data/exercise_contest/data_train.json": LINE,
        "final_all_data/exercise_contest/accu.txt": "盗窃",
        "final_all_data/restData/rest_data.json": LINE,
        "__MACOSX/final_all_data/._data_train.json": b"\0\5\x16\7",
    }
    assert read("CAIL2018_ALL_DATA.zip", as_zip(members)) == [CASE, CASE]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_file_names_with_no_stated_encoding(read, encoding):
    name = "判决书/周明盗窃案.jsonl".encode(encoding)
    placeholder = "x" * len(name)
    (case,) = read("a.zip", as_zip({placeholder: LINE}).replace(placeholder.encode(), name))
    assert case.file == "a.zip/判决书/周明盗窃案.jsonl"


def test_a_folder_is_read_in_natural_order_with_progress(tmp_path):
    for name in ("10.jsonl", "2.jsonl", ".DS_Store", "~$lock.docx"):
        (tmp_path / name).write_bytes(LINE)
    progress = []
    files = [case.file for case in read_path(tmp_path, name="cases", on_progress=progress.append)]
    assert (files, progress) == (["cases/2.jsonl", "cases/10.jsonl"], [0.5, 1.0])


def test_an_error_in_the_progress_callback_is_not_taken_for_bad_input(read):
    def cancel(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read("a.jsonl", LINE * 5000, on_progress=cancel)


def test_a_truncated_stream_keeps_what_came_before(read):
    packed = gzip.compress(b"".join(b'{"fact": "%d"}\n' % number for number in range(20_000)))
    *cases, refusal = read("a.jsonl.gz", packed[:-1000])
    assert (len(cases) > 10_000, "cut short" in refusal.cause) == (True, True)


def test_a_locked_member_is_refused(read):
    packed = bytearray(as_zip({"a.jsonl": LINE}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in read("a.zip", bytes(packed))[0].cause


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: as_zip({"a.jsonl": data})])
def test_the_limit_on_unpacked_size(read, monkeypatch, pack):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10_000)
    *cases, refusal = read("bomb", pack(LINE * 1000))
    assert (len(cases) * len(LINE) < 10_000, "unpacks to more than" in refusal.cause) == (True, True)


def test_the_limit_on_nesting(read):
    packed = LINE
    for _ in range(5):
        packed = gzip.compress(packed)
    assert "nested" in read("a.gz", packed)[0].cause


def test_the_limit_on_file_size(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    assert "larger than" in read("a.jsonl", LINE)[0].cause


def test_nothing_to_read_is_never_silent(read, tmp_path):
    assert "no files" in next(read_path(tmp_path)).cause
    assert "cannot be opened" in next(read_path(tmp_path / "missing")).cause
    assert "no cases" in read("a.zip", as_zip({}))[0].cause
    assert "RAR" in read("a.rar", b"Rar!\x1a\x07")[0].cause
