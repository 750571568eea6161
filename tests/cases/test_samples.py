from pathlib import Path

import annotation.cases
from annotation.formats.reading import read_path
from annotation.formats.records import CaseRecord, Labels


def test_the_samples_are_read_whole_unlabelled_and_marked_fictional():
    path = Path(annotation.cases.__file__).with_name("samples.jsonl")
    records = list(read_path(path))
    assert all(isinstance(record, CaseRecord) for record in records)
    assert all(record.labels == Labels() and "虚构" in record.case_number for record in records)
    assert all(record.defendant in record.fact for record in records)
    assert len(records) == len(path.read_text(encoding="utf-8").splitlines()) + 2  # two facts have two defendants
