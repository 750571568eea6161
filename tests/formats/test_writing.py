import csv
import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from lxml import etree

from annotation.formats.articles import restore_suffixes
from annotation.formats.label_studio import labelling_config
from annotation.formats.labels import MAX_FINE, MONTHS_OF_KIND
from annotation.formats.records import MAX_FACT_LENGTH, CaseRecord, Labels, PenaltyKind, Span
from annotation.formats.writing import EXPORT_FORMATS, csv_chunks, export_chunks
from annotation.law.seed import load_seed
from predictor.labels import ELEMENTS

AWKWARD = [
    *"周明窃𠮷😀=+-@'\",;；、\t\n \x01\x85\u2028\ufeff\\<&1",
    "\r\n",
    "\r",
    "_x000D_",
    "<r>",
    "</r>",
    "nan",
    "无",
]
TEXTS = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=10).map("".join).filter(str.strip)
NAMES = TEXTS.map(str.strip)
CHARGES = [name for name, charge in load_seed().charges.items() if charge.status != "dataset"]


@st.composite
def cases(draw):
    fact = draw(TEXTS)
    starts = st.integers(0, len(fact) - 1)
    spans = st.builds(
        lambda name, a, b: Span(name, min(a, b), max(a, b) + 1), st.sampled_from(ELEMENTS), starts, starts
    )
    charges = tuple(draw(st.lists(st.sampled_from(CHARGES), max_size=3, unique=True)))
    kind = draw(st.none() | st.sampled_from(PenaltyKind))
    labels = Labels(
        charges=charges,
        articles=restore_suffixes(draw(st.lists(st.sampled_from(list(load_seed().articles)), max_size=3)), charges),
        months=MONTHS_OF_KIND.get(kind, draw(st.none() | st.integers(-2, 300))),
        penalty_kind=kind,
        suspension_months=draw(st.none() | st.integers(0, 60)),
        fine=draw(st.none() | st.integers(0, MAX_FINE)),
        not_guilty=draw(st.booleans()),
        evidence=tuple(draw(st.lists(spans, max_size=3, unique=True))),
    )
    return CaseRecord(
        fact=fact,
        defendant=draw(st.none() | NAMES),
        labels=labels,
        criminals=tuple(draw(st.just([]) | st.lists(NAMES, min_size=2, max_size=3, unique=True))),
        case_number=draw(st.just("") | NAMES),
        decided_on=draw(st.sampled_from(["", "2019-05-20"])),
    )


def export(format, records):
    return b"".join(export_chunks(format, records))


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(cases(), min_size=1, max_size=3))
@example(
    [CaseRecord(("=𠮷" * MAX_FACT_LENGTH)[:MAX_FACT_LENGTH], labels=Labels(evidence=(Span("target", 5, 99_999),)))]
)
def test_export_then_import_loses_nothing(read, format, records):
    assert read(f"cases{EXPORT_FORMATS[format].suffix}", export(format, records)) == records


def test_the_cail_record():
    case = CaseRecord("周明醉驾", "周明", Labels(("危险驾驶",), ("133-1",), -1, evidence=(Span("behavior", 2, 4),)))
    assert json.loads(export("cail", [case])) == {
        "fact": "周明醉驾",
        "meta": {
            "relevant_articles": ["133-1"],
            "accusation": ["危险驾驶"],
            "criminals": ["周明"],
            "term_of_imprisonment": {"death_penalty": False, "imprisonment": 0, "life_imprisonment": True},
        },
        "evidence": [{"element": "behavior", "start": 2, "end": 4}],
    }


def test_csv_has_a_byte_order_mark_and_no_formula():
    data = b"".join(csv_chunks(["cause", "=x"], [["=1+1", " @a"], ["-1+1", -1], ["\t=1", None]]))
    assert list(csv.reader(io.StringIO(data.decode()))) == [
        ["\ufeffcause", "'=x"],
        ["'=1+1", "' @a"],
        ["'-1+1", "-1"],
        ["'\t=1", ""],
    ]


def test_xlsx_has_no_formula():
    sheet = zipfile.ZipFile(io.BytesIO(export("xlsx", [CaseRecord("=1+1", "{=A1}")]))).read("xl/worksheets/sheet1.xml")
    assert (b"<t>=1+1</t>" in sheet, b"<f" in sheet) == (True, False)


def test_the_labelling_config_has_a_control_for_every_result():
    labels = Labels(("盗窃",), ("264",), 6, PenaltyKind.DETENTION, 12, 1000, True, (Span("target", 0, 1),))
    (task,) = json.loads(export("label-studio", [CaseRecord("手机", labels=labels)]))
    controls = {tag.get("name"): tag.tag.lower() for tag in etree.fromstring(labelling_config()) if tag.get("toName")}
    assert {result["from_name"]: result["type"] for result in task["annotations"][0]["result"]} == controls
